package typed_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ctrltext/ctrltext/cmd/internal/typed"
	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
)

func reader(record, sentence string) typed.Reader {
	in := corpus.Instance{Input: corpus.Input{Record: corpustest.Record(record)}, Sentence: corpus.Fields(sentence)}
	return typed.For(corpus.New(corpus.Info{}, []corpus.Instance{in}, nil, nil))
}

var (
	games = reader("Ann_Lee: PLAYER_NAME=Ann_Lee PLAYER-PTS=7 Owls: TEAM_NAME=Owls TEAM-PTS=90 TEAM-WINS=3", "Ann_Lee had 7 of 90 for the Owls ( 3 - 1 ) .")
	cafes = reader("Elm: name=Elm priceRange=high area=city_centre", "Elm , in the city_centre , has high prices .")
	days  = reader("sky=clear wind=5", "It is clear , with wind at 5 .")
)

func TestRecords(t *testing.T) {
	for _, c := range []struct {
		reader     typed.Reader
		text, want string
	}{
		{games, "Player: Bo van Dyk, PTS: 999, team: Hawks, pts: 101, Wins = 4;",
			"Bo_van_Dyk: PLAYER_NAME=Bo_van_Dyk PLAYER-PTS=999 Hawks: TEAM_NAME=Hawks TEAM-PTS=101 TEAM-WINS=4"},
		{games, "PTS: 2, PLAYER_NAME: Bo", "Bo: PLAYER-PTS=2 PLAYER_NAME=Bo"},
		{cafes, "Area: City Centre\nPrice range: £1,200\nName: Fish, Chips", "Fish,_Chips: name=Fish,_Chips priceRange=£1,200 area=city_centre"},
		{cafes, "name: Cafe\u0301 7:30", "Café_7:30: name=Café_7:30"},
		{days, "wind: 12, sky: grey", "sky=grey wind=12"},
	} {
		in, err := c.reader.Input(typed.Request{Record: c.text, Reference: "Hello."})
		if diff := cmp.Diff(corpustest.Record(c.want), in.Record); err != nil || diff != "" {
			t.Errorf("%q: %v\n%s", c.text, err, diff)
		}
	}
}

func TestNamesInTheReferenceStayWhole(t *testing.T) {
	in, err := games.Input(typed.Request{Record: "player: Bo Dyk", Reference: "Ann Lee, Bo Dyk and Cy Orr scored.", ReferenceRecord: "player: Cy Orr"})
	if got := in.Reference.String(); err != nil || got != "Ann_Lee , Bo_Dyk and Cy_Orr scored ." {
		t.Error(got, err)
	}
}

func TestRefusals(t *testing.T) {
	for line, want := range map[string]string{
		"player: Bo":                               `expected "RECORD | REFERENCE"`,
		"Bo scored. | player: Bo":                  `expected "TYPE: value`,
		"Bo, pts: 3 | Hi.":                         `expected "TYPE: value`,
		"player: Bo | ":                            "the reference is empty",
		"player: Bo, pts: | Hi.":                   "pts has no value",
		"player: Bo pts: 3 | Hi.":                  "player needs a comma after its value, before pts",
		"player: Bo, wins: 3 | Hi.":                `unknown type "wins"; choose from PLAYER-PTS,`,
		"PLAYER-PTS: 3 | Hi.":                      "add PLAYER_NAME or TEAM_NAME",
		"player: Bo | Hi. | player":                "in the reference's record",
		strings.Repeat("team: A, ", 101) + "| Hi.": "over the limit",
	} {
		request, err := games.ParseLine(line)
		if err == nil {
			_, err = games.Input(request)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", line, err, want)
		}
	}
}

func TestAnswerKeepsWhatIsTyped(t *testing.T) {
	r := typed.For(&corpus.Dataset{Info: corpus.Info{Task: corpus.Rewrite}})
	const sentence = "“A kid-friendly kid’s my_var” isn’t 👨\u200d🎨 a:b"
	output := r.Tokens(sentence)
	output[slices.Index(output, "kid")] = "child"
	if got, want := r.Answer(sentence, output), strings.Replace(sentence, "kid’s", "child’s", 1); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := r.Answer(sentence, corpus.Fields("something else .")); got != "something else." {
		t.Errorf("got %q", got)
	}
}
