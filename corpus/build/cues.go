package build

import (
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
)

// The types of numbers, those that reports state most often first.
var (
	playerTypes = player("PTS REB AST FGM FGA MIN STL BLK FG3M FG3A FTM FTA TO OREB DREB PF FG_PCT FG3_PCT FT_PCT")
	teamTypes   = team("PTS WINS LOSSES FG_PCT FG3_PCT REB AST TOV PTS_QTR1 PTS_QTR2 PTS_QTR3 PTS_QTR4 FT_PCT")
	anyType     = slices.Concat(playerTypes, teamTypes)
)

func player(names string) []string { return prefixed("PLAYER-", names) }
func team(names string) []string   { return prefixed("TEAM-", names) }

func prefixed(prefix, names string) []string {
	types := strings.Fields(names)
	for i := range types {
		types[i] = prefix + types[i]
	}
	return types
}

// cues gives the only types that a number can have before each of some words.
var cues = func() map[string][]string {
	byWord := map[string][]string{}
	for words, types := range map[string][]string{
		"point points pts":              slices.Concat(player("PTS"), team("PTS PTS_QTR1 PTS_QTR2 PTS_QTR3 PTS_QTR4")),
		"rebound rebounds board boards": slices.Concat(player("REB"), team("REB")),
		"offensive":                     player("OREB"),
		"defensive":                     player("DREB"),
		"assist assists dime dimes":     slices.Concat(player("AST"), team("AST")),
		"steal steals":                  player("STL"),
		"block blocks blocked":          player("BLK"),
		"turnover turnovers":            slices.Concat(player("TO"), team("TOV")),
		"foul fouls personal":           player("PF"),
		"minute minutes":                player("MIN"),
		"percent %":                     slices.Concat(team("FG_PCT FG3_PCT FT_PCT"), player("FG_PCT FG3_PCT FT_PCT")),
		"three threes triples treys":    player("FG3M FG3A"),
		"free":                          player("FTM FTA"),
		// What a box score does not count.
		"game games straight consecutive second seconds players starters day days week weeks season seasons year years quarters": {},
	} {
		for word := range strings.FieldsSeq(words) {
			byWord[word] = types
		}
	}
	return byWord
}()

// couples are the types of two numbers that are written together, as in "7 - of - 11".
var couples = [][]string{player("FGM FGA"), player("FG3M FG3A"), player("FTM FTA"), team("WINS LOSSES")}

// coupleCues gives the couple that each word after the second number stands for.
var coupleCues = map[string]int{"fg": 0, "3pt": 1, "ft": 2}

// cueAfter returns the word that follows the number at i, in lower case.
func cueAfter(y corpus.Sentence, i int) string {
	for _, token := range y[i+1:] {
		if token != "-" {
			return strings.ToLower(token)
		}
	}
	return ""
}

// coupledWith returns the place of the second number of a couple that starts at i, or -1.
func coupledWith(y corpus.Sentence, i int) int {
	for j := i + 1; j < len(y); j++ {
		if corpus.IsNumber(y[j]) && j > i+1 {
			return j
		}
		if !slices.Contains([]string{"-", "of", "for", "his"}, y[j]) {
			break
		}
	}
	return -1
}
