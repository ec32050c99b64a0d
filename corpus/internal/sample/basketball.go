package sample

import (
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
)

var (
	firstNames = strings.Fields("Abel Bram Corin Dario Emeka Florin Gideon Hollis Idris Jory Kenji Lazlo")
	surnames   = strings.Fields(`Ashgrove Birchall Castellan Dunmore Ekwall Farrowby Galvani Hartigan Ivers Jessop
		Kestrel Lindqvist Marchetti Norcross Okonedo Pellow Quillan Rourke Sandoval Thackery`)
	cities    = strings.Fields("Aldport Brayfield Coldwater Dunhaven Eastmere Foxhollow Granby Highmoor Ironvale Juniper Kingsreach Larkspur")
	nicknames = strings.Fields("Anchors Bison Comets Drifters Embers Foxes Glaciers Herons Miners Jackals Knights Lynx")
)

// A stat is a count with the phrases that state it.
type stat struct {
	typ       string
	low, high int
	percent   int // of the lines that have it
	phrase    string
}

var (
	playerStats = []stat{
		{"PLAYER-REB", 2, 16, 60, "% {rebounds|rebounds|boards}"},
		{"PLAYER-AST", 2, 13, 50, "% {assists|assists|dimes}"},
		{"PLAYER-STL", 2, 6, 25, "% {steals|steals|takeaways}"},
		{"PLAYER-BLK", 2, 6, 20, "% {blocks|blocked shots}"},
		{"PLAYER-TO", 2, 8, 10, "% {turnovers|giveaways}"},
	}
	teamStats = []stat{
		{"TEAM-FG_PCT", 36, 58, 60, "{shot|hit|made} % percent {from the field|from the floor|of their shots}"},
		{"TEAM-FG3_PCT", 22, 48, 45, "{went|shot|connected on} % percent from {deep|long range|beyond the arc}"},
		{"TEAM-REB", 32, 58, 40, "{grabbed|collected|pulled down} % {rebounds|boards}"},
		{"TEAM-AST", 14, 34, 35, "{handed out|piled up|recorded} % assists"},
		{"TEAM-TOV", 7, 23, 35, "{committed % turnovers|gave the ball away % times}"},
	}
)

const day = "on {Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|Sunday} {night||}"

// Basketball invents a sentence of a game report. The record lists its tuples in
// the order of their mention.
func Basketball(r *rand.Rand) corpus.Instance {
	w := &writer{Rand: r}
	pick(w, []func(){w.star, w.star, w.star, w.star, w.duo, w.result, w.result, w.teamLine})()
	w.say(".")
	return w.Instance
}

// star describes one player's game.
func (w *writer) star() {
	name := w.player(pick(w, surnames))
	w.say("{{As usual|Once again|Despite a sore ankle|Back in the lineup|For the home side|Meanwhile} ,|||}")
	w.state("%", name)
	switch w.IntN(4) {
	case 0:
		w.say("{scored|posted|tallied|finished with|chipped in|supplied|contributed|ended the night with}")
	case 1:
		w.say("{set the tone|carried the offense|kept things close|gave the bench a lift|did a bit of everything} with")
	case 2:
		w.say("{was hard to stop|had a {quiet|steady|big} {night|outing}|looked sharp again} , {posting|tallying|totaling|finishing with}")
	default:
		w.state("{led|paced|topped the scoring for} the % with", w.team(w.IntN(len(cities))))
	}
	points := w.between(6, 38)
	w.state("% points", w.count(name, "PLAYER-PTS", points, points))
	if w.chance(35) {
		made := w.between(points/3, points/2)
		w.state("{( % - % FG )|on % - of - % shooting|on % - for - % from the field}",
			w.count(name, "PLAYER-FGM", made, made), w.count(name, "PLAYER-FGA", made+1, made+11))
	}
	if stats := w.some(playerStats); len(stats) > 0 {
		if len(stats) == 1 {
			w.say("{and|and|to go with|plus}")
		} else {
			w.say("{,|,|, along with|, adding|to go with}")
		}
		w.line(name, stats)
	}
	if w.chance(35) {
		w.state("{in|across|over} % minutes {of work|off the bench||}", w.count(name, "PLAYER-MIN", 14, 44))
	}
}

// duo describes two players, so that the same type has two owners.
func (w *writer) duo() {
	for i, surname := range shuffled(w, surnames)[:2] {
		if i > 0 {
			w.say("{, while|, and|, whereas|; at the other end ,}")
		}
		name := w.player(surname)
		w.state("% {scored|added|had|put up|answered with|managed} % points", name, w.count(name, "PLAYER-PTS", 6, 32))
		if w.chance(60) {
			w.say("{and|with}")
			w.line(name, []stat{pick(w, playerStats)})
		}
	}
}

// result gives the final score, with either team first.
func (w *writer) result() {
	clubs := w.Perm(len(cities))[:2]
	first, second := w.team(clubs[0]), w.team(clubs[1])
	standings := w.chance(55)
	mention := func(team corpus.Tuple) {
		w.state("%", team)
		if standings {
			w.state("( % - % )", w.count(team, "TEAM-WINS", 3, 48), w.count(team, "TEAM-LOSSES", 3, 48))
		}
	}
	winner, loser := first, second
	w.say("The {visiting|host|short - handed||||}")
	mention(first)
	if w.chance(75) {
		w.say("{beat|defeated|edged|outlasted|got past|pulled away from|took care of} the")
	} else {
		w.say("{fell to|lost to|came up short against} the")
		winner, loser = second, first
	}
	mention(second)
	low := w.between(78, 112)
	w.state("{,|by a score of||} % - %", w.count(winner, "TEAM-PTS", low+1, low+18), w.count(loser, "TEAM-PTS", low, low))
	w.say("{" + day + "|" + day + "|after a late run|}")
	if w.chance(30) {
		city := cities[pick(w, clubs)]
		w.state("{in|before a full house in} %", fact("TEAM_NAME", city, city))
	}
}

// teamLine describes how one team played.
func (w *writer) teamLine() {
	team := w.team(w.IntN(len(cities)))
	w.state("{The|As a team , the|For the game , the|In the end , the} %", team)
	stats := w.some(teamStats)
	if len(stats) == 0 {
		stats = teamStats[:1]
	}
	w.line(team, stats)
	w.say("{in the {win|loss}|" + day + "||}")
}

// some draws stats, mostly in their customary order.
func (w *writer) some(stats []stat) []stat {
	var drawn []stat
	for _, s := range stats {
		if w.chance(s.percent) {
			drawn = append(drawn, s)
		}
	}
	if w.chance(30) {
		return shuffled(w, drawn)
	}
	return drawn
}

func (w *writer) line(owner corpus.Tuple, stats []stat) {
	w.list(len(stats), "and", func(i int) {
		s := stats[i]
		w.state(s.phrase, w.count(owner, s.typ, s.low, s.high))
	})
}

func (w *writer) count(owner corpus.Tuple, typ string, low, high int) corpus.Tuple {
	return fact(typ, strconv.Itoa(w.between(low, high)), owner.Entity)
}

func (w *writer) player(name string) corpus.Tuple {
	if w.chance(75) {
		name = pick(w, firstNames) + "_" + name
	}
	return fact("PLAYER_NAME", name, name)
}

func (w *writer) team(club int) corpus.Tuple {
	name := nicknames[club]
	if w.chance(50) {
		name = cities[club] + "_" + name
	}
	return fact("TEAM_NAME", name, name)
}
