package build

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/format"
	"github.com/ctrltext/ctrltext/corpus/text"
)

// The types of names.
const (
	playerName = "PLAYER_NAME"
	teamName   = "TEAM_NAME"
)

// nicknames has what reports call some teams.
var nicknames = map[string]string{"76ers": "Sixers", "Cavaliers": "Cavs", "Mavericks": "Mavs", "Timberwolves": "Wolves", "Trail Blazers": "Blazers"}

// maxPlayers bounds the work for each number. Two full rosters have 30.
const maxPlayers = 100

// A gameJSON is a game as RotoWire (Wiseman et al., 2017) writes it.
type gameJSON struct {
	Home    map[string]string            `json:"home_line"`
	Visitor map[string]string            `json:"vis_line"`
	Box     map[string]map[string]string `json:"box_score"` // by column, then by player
	Summary []string                     `json:"summary"`
}

// A game is a report, and the table that it is about.
type game struct {
	summary string
	rows    []entity
}

// An entity is a player's or a team's row of the table.
type entity struct {
	kind  string   // playerName or teamName
	names []string // the tokens that can refer to it
	stats []stat
}

type stat struct{ typ, value string }

// readGames makes a pair of each sentence that states something from its game's table.
func readGames(ctx context.Context, files []format.File, _ Options) (src source, err error) {
	games := make([][]game, len(files))
	for i, f := range files {
		if games[i], err = decodeGames(ctx, f); err != nil {
			return src, err
		}
	}
	// Reports also name teams and players from other games.
	all, kinds := slices.Concat(games...), map[string]string{}
	for _, g := range all {
		for _, e := range g.rows {
			for _, name := range e.names {
				if kinds[name] != teamName {
					kinds[name] = e.kind
				}
			}
		}
	}
	known := text.Tokenizer{Convention: text.Convention{SplitHyphens: true, Digits: true, Pairs: true}}.With(slices.Sorted(maps.Keys(kinds))...)
	src = source{kind: fmt.Sprintf("%d RotoWire games", len(all)), task: corpus.Describe, files: make([][]corpus.Instance, len(files)), usualDifference: 1}
	for i, f := range files {
		for _, g := range games[i] {
			pairs, dropped := g.pairs(known, kinds)
			if src.files[i], src.dropped = append(src.files[i], pairs...), src.dropped+dropped; len(src.files[i]) > maxPairs {
				return src, fmt.Errorf("%s: %w", f.Path, errTooManyPairs)
			}
			if err := ctx.Err(); err != nil {
				return src, err
			}
		}
	}
	return src, nil
}

func (g game) pairs(known text.Tokenizer, kinds map[string]string) (pairs []corpus.Instance, dropped int) {
	var names []string
	for _, e := range g.rows {
		names = append(names, e.names...)
	}
	// Another game's table may spell one of these in another way.
	for _, y := range sentences(known.With(names...).Tokens(g.summary)) {
		var x corpus.Record
		if len(y) <= corpus.MaxTokens {
			x = extract(y, g.rows, kinds)
		}
		if corpus.CheckPair(x, y) != nil {
			dropped++
			continue
		}
		pairs = append(pairs, corpus.Instance{Input: corpus.Input{Record: x}, Sentence: y})
	}
	return pairs, dropped
}

// sentences cuts a report after each full stop. Those of abbreviations are no tokens.
func sentences(tokens corpus.Sentence) []corpus.Sentence {
	var all []corpus.Sentence
	start := 0
	for i, token := range tokens {
		if token == "." || token == "!" || token == "?" || i == len(tokens)-1 {
			all, start = append(all, tokens[start:i+1:i+1]), i+1
		}
	}
	return all
}

// decodeGames decodes one game at a time, since their maps are large.
func decodeGames(ctx context.Context, f format.File) ([]game, error) {
	d := json.NewDecoder(strings.NewReader(f.Text))
	if open, _ := d.Token(); open != json.Delim('[') {
		return nil, f.ErrorOn(1, errors.New("not RotoWire's JSON, which is one list of games in [ ]"))
	}
	var games []game
	for d.More() {
		start := int(d.InputOffset())
		start += max(strings.IndexByte(f.Text[start:], '{'), 0)
		var raw gameJSON
		err := d.Decode(&raw)
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			err = fmt.Errorf("%q holds a JSON %s, but RotoWire's cells are strings and its summary a list of them", wrong.Field, wrong.Value)
		}
		if err == nil {
			err = raw.check()
		}
		if err := errors.Join(err, ctx.Err()); err != nil {
			return nil, f.ErrorAt(start, fmt.Errorf("game %d: %w", len(games)+1, err))
		}
		games = append(games, game{strings.Join(raw.Summary, " "), raw.entities()})
	}
	if _, err := d.Token(); err != nil {
		return nil, f.ErrorAt(int(d.InputOffset()), errors.New("the list of games has no closing ]"))
	}
	if _, err := d.Token(); !errors.Is(err, io.EOF) {
		return nil, f.ErrorAt(int(d.InputOffset()), errors.New("more follows the list of games"))
	}
	return games, nil
}

func (g gameJSON) check() error {
	switch players := len(g.Box[playerName]); {
	case len(g.Summary) == 0:
		return errors.New("no summary")
	case g.Home["TEAM-NAME"] == "" || g.Visitor["TEAM-NAME"] == "":
		return errors.New("no TEAM-NAME in home_line or vis_line")
	case players == 0:
		return errors.New("no PLAYER_NAME in box_score")
	case players > maxPlayers:
		return fmt.Errorf("%d players are over the limit of %d", players, maxPlayers)
	}
	return nil
}

func (g gameJSON) entities() []entity {
	var rows []entity
	for _, line := range []map[string]string{g.Home, g.Visitor} {
		city, name := line["TEAM-CITY"], line["TEAM-NAME"]
		names := []string{city + " " + name, name, city}
		if short, ok := nicknames[name]; ok {
			names = append(names, city+" "+short, short)
		}
		rows = append(rows, newEntity(teamName, names, teamTypes, func(typ string) string { return line[typ] }))
	}
	for _, id := range slices.Sorted(maps.Keys(g.Box[playerName])) {
		name := g.Box[playerName][id]
		parts := slices.DeleteFunc(strings.Fields(strings.ReplaceAll(name, ",", " ")), func(part string) bool { return !isName(part) })
		names := append([]string{name, strings.Join(parts, " ")}, parts...)
		rows = append(rows, newEntity(playerName, names, playerTypes, func(typ string) string {
			return g.Box[strings.TrimPrefix(typ, "PLAYER-")][id]
		}))
	}
	return rows
}

// isName reports whether a part of a player's name can stand for the player.
func isName(part string) bool {
	return len(part) > 1 && !slices.Contains([]string{"II", "III", "IV", "Jr.", "Jr", "Sr.", "Sr"}, part)
}

func newEntity(kind string, names, types []string, cell func(typ string) string) entity {
	e := entity{kind: kind, stats: make([]stat, 0, len(types))}
	for _, name := range names {
		if token := text.Token(name); token != "" {
			e.names = append(e.names, token)
		}
	}
	for _, typ := range types {
		if value := strings.TrimSpace(cell(typ)); corpus.IsNumber(value) {
			e.stats = append(e.stats, stat{typ, value})
		}
	}
	return e
}
