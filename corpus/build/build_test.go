package build

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/corpus/format"
)

func pair(x, y string) corpus.Instance {
	return corpus.Instance{Input: corpus.Input{Record: corpustest.Record(x)}, Sentence: corpus.Fields(y)}
}

func (src source) pairs() []corpus.Instance { return slices.Concat(src.files...) }

var tokensAlone = cmpopts.IgnoreFields(corpus.Instance{}, "Answers")

func TestTablesAsPeopleSaveThem(t *testing.T) {
	want := []corpus.Instance{
		pair("Old_Oak: name=Old_Oak starRating=high dogFriendly=not_dog_friendly", "Old_Oak , rated high , is not_dog_friendly ."),
		pair("Fern: name=Fern dogFriendly=⟨yes⟩", "Fern welcomes dogs ."),
	}
	const first, second = "Old Oak, rated high, is not dog-friendly.", "Fern welcomes dogs."
	clean := "name,star rating,dogFriendly,text\nOld Oak,high,no,\"" + first + "\"\nFern,,yes," + second + "\n"
	for name, content := range map[string]string{
		"clean":      clean,
		"Windows":    "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"title":      "Our \"best\" text, 2024\n\n,,,\n" + strings.TrimSpace(clean),
		"empty rows": strings.ReplaceAll(clean, "\n", ",,\n\n , ,,\n"),
		"semicolons": "sep=;\nNAME; Star Rating; Dog friendly; Text\nOld Oak;high;FALSE;" + first + "\nFern; ;Yes;" + second,
		"index":      "\tname\tstar rating\tdogFriendly\tsentence\n0\tOld  Oak\thigh\tno\t" + first + "\n1\tFern\t\tyes\t" + second,
		"snake case": strings.Replace(clean, "star rating,dogFriendly", "star_rating,Dog-Friendly", 1),
		"mr":         "MR,Ref,id\n\"name[Old Oak], star rating[high],dogFriendly [no]\",\"" + first + "\",7\nMR,Ref,id\n\"name[Fern], dogFriendly[yes]\",\"Fern\nwelcomes dogs.\",8\n",
	} {
		path := filepath.Join(t.TempDir(), "f.csv")
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		f, _ := format.ReadFile(path, maxBytes)
		got, err := readTables(t.Context(), []format.File{f}, Options{})
		if diff := cmp.Diff(want, got.pairs(), tokensAlone); err != nil || diff != "" {
			t.Errorf("%s: %v %s", name, err, diff)
		}
	}
}

func TestNumericTablesFreeTheirNumbers(t *testing.T) {
	got, err := readTables(t.Context(), []format.File{{Path: "f", Text: "goals,who,shots,blurb\n2,Ann Lee,9,Ann Lee had two goals on a 9-shot day."}}, Options{TextColumn: "Blurb", EntityColumn: "Who"})
	want := []corpus.Instance{pair("Ann_Lee: goals=2 who=Ann_Lee shots=9", "Ann_Lee had 2 goals on a 9 - shot day .")}
	if diff := cmp.Diff(want, got.pairs(), tokensAlone); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestTableFaults(t *testing.T) {
	for content, want := range map[string]string{
		"":                                  "f:1: no header",
		"name,blurb\nA,b\n":                 "f:1: no header",
		"name,text\rA,b\r":                  "f:1: lines end in a carriage return",
		"title\nname,Name,text\n":           `f:2: two columns are named "Name"`,
		"title\nname,text\n\nA,b, c\n":      "f:4: 3 cells, but the header has 2",
		"name,food,text\nA,b\n":             "f:2: 2 cells, but the header has 3",
		"name,text\nA,\"b\nc\"\nB,\"d\nC,e": "f:4: extraneous or missing",
		"name,text\nA,b\nB,\n":              "f:3: the sentence is empty",
		"source,text,rater\nIt rains very hard today.,It pours.,ann\n": "f:1: its sources are sentences to rewrite",
		"name,text\n,b\n":                                  "f:2: the record is empty",
		"mr,ref\n\"name[A], food[Thai\",b\n":               `f:2: cannot read "food[Thai"`,
		"mr,ref\n\"name[A, food[Thai]\",b\n":               "f:2: cannot read",
		"name,text\nA," + strings.Repeat("b", maxRowBytes): "f:2: the row is over the limit",
	} {
		if _, err := readTables(t.Context(), []format.File{{Path: "f", Text: content}}, Options{}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.50q: got %v, want %q", content, err, want)
		}
	}
}

func TestAnyTableIsRefusedOrLoadable(t *testing.T) {
	parts := []string{"a", "B c", "yes", "1", "]", "[", "t[v]", ",", ",", ";", "\"", "\n", "\n", " ", "\u00a0", "-", "_"}
	rapid.Check(t, func(t *rapid.T) {
		content := rapid.SampledFrom([]string{"mr,ref\n", "name,text\n", "text;a;b\n"}).Draw(t, "header") +
			strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 0, 12).Draw(t, "body"), "")
		src, err := readTables(t.Context(), []format.File{{Path: "f", Text: content}}, Options{})
		if err != nil && !strings.HasPrefix(err.Error(), "f:") {
			t.Fatalf("no place in %v", err)
		}
		for _, in := range src.pairs() {
			for _, tuple := range in.Record {
				if len(strings.Fields(tuple.Type+" "+tuple.Value+" "+tuple.Entity)) != 3 || len(in.Sentence) == 0 {
					t.Fatalf("got %q", in)
				}
			}
		}
	})
}

func TestNothingLeaks(t *testing.T) {
	var content strings.Builder
	content.WriteString("name,food,area,price,text\n")
	for i := range 300 {
		field := func(bit int) string { return strings.Repeat("v", i>>bit&1) }
		fmt.Fprintf(&content, "%d,%s,%s,%s,%s\n", i%100, field(0), field(1), field(2), fmt.Sprintf([]string{"Place %d.", "place %d", "Place  %d!"}[i/100], i%100))
	}
	path := filepath.Join(t.TempDir(), "f.csv")
	if err := os.WriteFile(path, []byte(content.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	r, err := Files(t.Context(), Options{TypeDifference: Usual, DevPercent: 10, TestPercent: 20}, path)
	if err != nil {
		t.Fatal(err)
	}
	if got := []int{len(r.Splits[0]), len(r.Splits[1]), len(r.Splits[2]), r.TypeDifference}; !slices.Equal(got, []int{210, 30, 60, 2}) {
		t.Errorf("sizes and difference: %v", got)
	}
	home := map[string]int{}
	for i, split := range [][]corpus.Instance{r.Splits[0], r.Splits[1], r.Splits[2]} {
		for _, in := range split {
			if other, ok := home[in.Sentence[1]]; ok && other != i {
				t.Fatalf("%q is in two splits", in.Sentence)
			}
			home[in.Sentence[1]] = i
			if !slices.ContainsFunc(r.Splits[0], func(c corpus.Instance) bool { return slices.Equal(c.Record, in.ReferenceRecord) }) {
				t.Fatalf("%v is not from the training split", in.ReferenceRecord)
			}
		}
	}
}

const gameText = `{
"home_line": {"TEAM-CITY": "Port Sable", "TEAM-NAME": "Gulls", "TEAM-PTS": "102", "TEAM-WINS": "4", "TEAM-LOSSES": "9"},
"vis_line": {"TEAM-CITY": "Alder", "TEAM-NAME": "Elks", "TEAM-PTS": "98", "TEAM-FG_PCT": "41"},
"box_score": {"PLAYER_NAME": {"0": "T.J. Fenn", "1": "Ivo Marsh"}, "PTS": {"0": "7", "1": "7"}, "AST": {"0": "7", "1": "N/A"},
  "STL": {"0": "1"}, "FGM": {"1": "2"}, "FGA": {"1": "5"}, "FTM": {"1": "2"}, "FTA": {"1": "3"}},
"summary": ["SUMMARY"]}`

func TestGames(t *testing.T) {
	summary := "The Port Sable Gulls ( 4 - 9 ) beat Alder 102 - 98 . It rained . T.J. Fenn had seven assists , 7 rebounds and a steal , and Marsh 7 points ( 2 - 3 FT ) . " +
		"Marsh went 2 - for - 5 in 3 games as the Elks shot 41 percent"
	got, err := readSummary(t, gameText, summary)
	want := []corpus.Instance{
		pair("Port_Sable_Gulls: TEAM_NAME=Port_Sable_Gulls TEAM-WINS=4 TEAM-LOSSES=9 Alder: TEAM_NAME=Alder Port_Sable_Gulls: TEAM-PTS=102 Alder: TEAM-PTS=98",
			"The Port_Sable_Gulls ( 4 - 9 ) beat Alder 102 - 98 ."),
		pair("T.J._Fenn: PLAYER_NAME=T.J._Fenn PLAYER-AST=7 PLAYER-STL=1 Marsh: PLAYER_NAME=Marsh PLAYER-PTS=7 PLAYER-FTM=2 PLAYER-FTA=3",
			"T.J._Fenn had 7 assists , 7 rebounds and 1 steal , and Marsh 7 points ( 2 - 3 FT ) ."),
		pair("Marsh: PLAYER_NAME=Marsh PLAYER-FGM=2 PLAYER-FGA=5 Elks: TEAM_NAME=Elks TEAM-FG_PCT=41",
			"Marsh went 2 - for - 5 in 3 games as the Elks shot 41 percent"),
	}
	if diff := cmp.Diff(want, got.pairs(), tokensAlone); err != nil || diff != "" || got.dropped != 1 {
		t.Error(err, got.dropped, diff)
	}
}

func TestGameFaults(t *testing.T) {
	for content, want := range map[string]string{
		gameText:                      "f:1: not RotoWire's JSON",
		"[" + gameText:                "f:6: ",
		"[" + gameText + "]\n[]":      "f:7: more follows",
		"[" + gameText + ",\n{}]":     "f:7: game 2: no summary",
		"[" + gameText[:90]:           "f:1: game 1: unexpected EOF",
		"[\n" + `{"summary": "a b"}]`: `f:2: game 1: "summary" holds a JSON string`,
	} {
		if _, err := readGames(t.Context(), []format.File{{Path: "f", Text: content}}, Options{}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func readSummary(t *testing.T, game, summary string) (source, error) {
	game = strings.Replace(game, "SUMMARY", strings.ReplaceAll(summary, " ", `","`), 1)
	return readGames(t.Context(), []format.File{{Path: "f", Text: "[" + game + "]"}}, Options{})
}

func TestNamesAsReportsWriteThem(t *testing.T) {
	for _, c := range []struct{ table, written, want string }{
		{"A.J. Marlow", "AJ Marlow", "A.J._Marlow"},
		{"AJ Marlow", "A.J. Marlow", "AJ_Marlow"},
		{"Tomas Verde Jr.", "Tomas Verde Jr", "Tomas_Verde_Jr."},
		{"Tomas Verde Jr.", "Tomas Verde , Jr.", "Tomas_Verde_Jr."},
		{"Tomas Verde Jr.", "Tomas Verde", "Tomas_Verde"},
		{"Niko Jovanić", "Niko Jovanic", "Niko_Jovanić"},
		{"Niko Jovanić", "Jovanic", "Jovanić"},
	} {
		game := strings.NewReplacer("T.J. Fenn", c.table, `"STL": {"0": "1"}`, `"STL": {"0": "2"}`, "Elks", "76ers").Replace(gameText)
		got, err := readSummary(t, game, c.written+" had a pair of steals as the Sixers scored 98 .")
		want := []corpus.Instance{pair(c.want+": PLAYER_NAME="+c.want+" PLAYER-STL=2 Sixers: TEAM_NAME=Sixers TEAM-PTS=98", c.want+" had 2 steals as the Sixers scored 98 .")}
		if diff := cmp.Diff(want, got.pairs()); err != nil || diff != "" {
			t.Errorf("%s: %v %s", c.written, err, diff)
		}
	}
}

func TestDialogueActsListsAndNumbers(t *testing.T) {
	got, err := readTables(t.Context(), []format.File{{Path: "f", Text: `mr,ref
"inform(name[Moss], genres[puzzle, racing], has_co_op[no], due[May 4, 2031], score[4.0], gain[-2.5])","Racing puzzle Moss, due May 4, 2031, is solo. It scores 4, or -2.5 more."
request_attribute(genres[]),Which genre?
`}}, Options{})
	want := []corpus.Instance{
		pair("Moss: act=⟨inform⟩ name=Moss genres=puzzle genres=racing hasCoOp=⟨no⟩ due=May_4,_2031 score=4 gain=-2.5",
			"racing puzzle Moss , due May_4,_2031 , is solo . It scores 4 , or -2.5 more ."),
		pair("⟨request_attribute⟩: act=⟨request_attribute⟩ genres=⟨unspecified⟩", "Which genre ?"),
	}
	if diff := cmp.Diff(want, got.pairs(), tokensAlone); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestRewritingAsPeopleSaveIt(t *testing.T) {
	instance := func(source, tokens string, control corpus.Control, first string, answers ...string) corpus.Instance {
		return corpus.Instance{Input: corpus.Input{Reference: corpus.Fields(tokens), ReferenceText: source, Control: control}, Sentence: corpus.Fields(first), Answers: answers}
	}
	want := []corpus.Instance{
		instance(`"Go," I said.`, `" Go , " I said .`, "short", "Go !", "Go!", "Leave."),
		instance("my_file broke", "my_file broke", "short", "It broke", "It broke"),
		instance(`"Go," I said.`, `" Go , " I said .`, "long", "Kindly go .", "Kindly go."),
	}
	const quoted = `"""Go,"" I said."`
	for name, content := range map[string]string{
		"clean":         "source,text,control\n" + quoted + ",Go!,short\nmy_file broke,It broke,short\n" + quoted + ",Kindly go.,long\n" + quoted + ",Leave.,short\n",
		"tabs unquoted": "Pairs\r\nID\tLevel\tSource\tText\r\n1\tshort\t\"Go,\" I said.\tGo!\r\n2\tshort\tmy_file  broke\tIt broke\r\n\r\n3\tlong\t\"Go,\" I said.\tKindly go.\r\n4\tshort\t\"Go,\" I said.\tLeave.",
	} {
		got, err := readTables(t.Context(), []format.File{{Path: "f", Text: content}}, Options{})
		if diff := cmp.Diff(want, gather(got.pairs())); err != nil || diff != "" || got.task != corpus.Rewrite {
			t.Errorf("%s: %v %s", name, err, diff)
		}
	}
}
