package editor

import (
	"fmt"
	"slices"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
)

// pairs repeats each record and sentence often enough to be learned.
func pairs(texts ...string) (train []corpus.Instance) {
	for pair := range slices.Chunk(texts, 2) {
		in := corpus.Instance{Input: corpus.Input{Record: corpustest.Record(pair[0])}, Sentence: corpus.Fields(pair[1])}
		train = append(train, slices.Repeat([]corpus.Instance{in}, 40)...)
	}
	return train
}

func TestLexiconFindsValuesAndParaphrases(t *testing.T) {
	l := newLexicon(pairs(
		"Oak: name=Oak pets=dog_friendly", "Oak is dog_friendly .",
		"Elm: name=Elm pets=dog_friendly", "Elm is open to puppies .",
		"Ash: name=Ash area=harbour", "Ash is open near the harbour .",
	))
	for word, want := range map[string]bool{"puppies": true, "Harbour": true, "Elm": true, "New_Name": true, "open": false, "is": false, "unseen": false, "7": false} {
		if got := l.isValue(word) || l.paraphrases[fold(word)]; got != want {
			t.Errorf("%q states a fact: %v", word, got)
		}
	}
}

func TestCuesAndPlurals(t *testing.T) {
	train := pairs(
		"Ann: name=Ann goals=2 Bo: name=Bo saves=7", "Ann had 2 goals and Bo had 7 saves",
		"Ann: name=Ann saves=1 Bo: name=Bo goals=3", "Ann had 1 save and Bo had 3 goals",
		"Ann: name=Ann score=5 Bo: name=Bo score=6", "Bo and Ann had it 6 to 5",
		"Ann: name=Ann score=1 Bo: name=Bo score=2", "Bo and Ann had it 2 to 1",
		"Bo: name=Bo goals=2", "Bo had 2 goals in a night",
	)
	if c := findCues(train); c["saves"] != "saves" || c["had"] != "" {
		t.Errorf("the cues are %v", c)
	}
	if p := findPlurals(train); !p["saves"] || p["goals"] {
		t.Errorf("the types that have a singular are %v", p)
	}
}

// counted is a model without networks, and a way to make templates for it from sentences that state their records word for word.
func counted(t *testing.T, train []corpus.Instance) (*model, func(record, sentence string) template) {
	m, err := newModel(newEnv(t, train, 1))
	if err != nil {
		t.Fatal(err)
	}
	parse := func(x corpus.Record, s corpus.Sentence) template {
		facts, stated := factsOf(x), make([]*fact, len(s))
		for _, f := range facts {
			if at := slices.Index(s, f.Value); at != none {
				stated[at] = new(placed(facts, f, s, at))
			}
		}
		return m.template(s, stated, x)
	}
	var templates []template
	for _, in := range train {
		templates = append(templates, parse(in.Record, in.Sentence))
	}
	m.Claims = findClaims(templates, train)
	return m, func(record, sentence string) template {
		return parse(corpustest.Record(record), corpus.Fields(sentence))
	}
}

func TestClaimsNeedGrounds(t *testing.T) {
	m, parse := counted(t, pairs(
		"Ann: name=Ann saves=14", "Ann made 14 saves in a busy night",
		"Ann: name=Ann saves=4", "Ann made 4 saves in a night",
		"Ann: name=Ann saves=5 won=⟨no⟩", "Ann made 5 saves but lost",
		"Ann: name=Ann saves=6 won=⟨yes⟩", "Ann made 6 saves and prevailed",
	))
	for _, c := range []struct {
		record, ending string
		flaws, missing int
	}{
		{"saves=21", "in a busy night", 0, 0},
		{"saves=3", "in a busy night", 2, 0},
		{"saves=3 won=⟨no⟩", "but lost", 0, 0},
		{"saves=3 won=⟨no⟩", "in a night", 1, 1},
		{"saves=3 won=⟨no⟩", "and prevailed", 3, 1},
	} {
		r := m.newRequest(corpustest.Record("Zed: name=Zed " + c.record))
		if d := r.read(parse("Ann: name=Ann saves=9", "Ann made 9 saves "+c.ending)); d.flaws != c.flaws || d.missing != c.missing {
			t.Errorf("%s, with %s: %d flaws, of which %d are missing", c.ending, c.record, d.flaws, d.missing)
		}
	}
}

func TestAFactGoesWithItsOwnersName(t *testing.T) {
	const both = "Ann: name=Ann goals=2 Bo: name=Bo saves=7"
	m, parse := counted(t, pairs(both, "Ann had 2 goals and Bo had 7 saves", both, "Ann , who replaced Bo , had 2 goals"))
	for _, c := range []struct{ record, reference, want string }{
		{"Cy: name=Cy saves=5 Di: name=Di goals=3", "Ann had 2 goals and Bo had 7 saves", "Di had 3 goals and Cy had 5 saves"},
		{"Cy: name=Cy Di: name=Di goals=3", "Ann , who replaced Bo , had 2 goals", "Di , who replaced Cy , had 3 goals"},
		// The second value is left as it is, to be edited out.
		{"Cy: name=Cy Di: name=Di goals=3 saves=5", "Ann had 2 goals and Bo had 7 saves", "Di had 3 goals and Cy had 7 saves"},
	} {
		r := m.newRequest(corpustest.Record(c.record))
		if got := r.words(r.read(parse(both, c.reference))).String(); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestPlainSentences(t *testing.T) {
	m, _ := counted(t, pairs("Owls: team=Owls", "It was the Owls"))
	for record, want := range map[string]string{
		"Owls: team=Owls wins=9 Elks: team=Elks wins=1":          "The Owls had 9 season wins . Elks 's number of season wins was 1 .",
		"Elks: team=Elks homeTown=Bath kits=red Owls: team=Owls": "Elks 's home town is Bath . Elks 's kits include red . This is also about the Owls .",
		"Elks: team=Elks Owls: team=Owls Ann: name=Ann":          "This is about Elks , the Owls and Ann .",
		"release_year=1999": "The release year is 1999 .",
	} {
		r := m.newRequest(corpustest.Record(record))
		if got := r.write(r.read(nil), corpus.Labels{"wins": "season wins"}).String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestRivalsAreRankedByTheLargestNumberThatTheyShare(t *testing.T) {
	ranks := map[string]int{}
	for _, f := range factsOf(corpustest.Record("Owls: team=Owls wins=40 points=91 fans=900 Elks: team=Elks wins=9 points=102 Ann: player=Ann goals=12 Bo: player=Bo")) {
		ranks[f.Entity] += f.rank
	}
	if want := "map[Ann:0 Bo:0 Elks:1 Owls:2]"; fmt.Sprint(ranks) != want {
		t.Errorf("got %v, want %s", ranks, want)
	}
}

func TestArticle(t *testing.T) {
	for _, want := range []string{"an Italian", "A French", "an 8", "an 11", "a 110", "a 1_out_of_5", "a one-star", "a European", "a unique", "An unusual"} {
		words := corpus.Fields(want)
		for _, wrong := range []string{words[0][:1], words[0][:1] + "n"} {
			if got := article(wrong, words[1]); got != words[0] {
				t.Errorf("got %s %s", got, words[1])
			}
		}
	}
}
