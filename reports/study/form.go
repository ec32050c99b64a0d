package study

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/text"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A form is a question as one rater sees it. It holds no system's name.
type form struct {
	ID        string
	Task      string
	Record    corpus.Record
	Reference string
	// Rewrites says that Reference is the sentence that was rewritten.
	Rewrites  bool
	Sentences []sentence
	Fields    []field

	kind runlog.QuestionKind
	// order has the index of each sentence among the question's outputs.
	order []int
}

type sentence struct{ Letter, Text string }

// A field is one thing to answer. Its name is also that of its CSV column.
type field struct {
	Name, Title, Hint string
	Options           []option
}

// An option is chosen by the key that is the first character of its value.
type option struct{ Value, Label string }

var tasks = map[runlog.QuestionKind]string{
	runlog.Grade:  "Grade the sentence. It should state the facts, in the manner of the reference.",
	runlog.Choose: "Choose the better sentence. It should state the facts, in the manner of the reference.",
	runlog.Rank:   "Rank the sentences by reading level, from the plainest to the most formal and advanced. Ties are allowed.",
}

var rewritingTasks = map[runlog.QuestionKind]string{
	runlog.Grade:  "Grade the rewriting. It should say what the input says, in the way that was asked for.",
	runlog.Choose: "Choose the better rewriting. It should say what the input says, in the way that was asked for.",
}

var (
	grades = []option{{"1", "Strongly bad"}, {"2", "Bad"}, {"3", "Fair"}, {"4", "Good"}, {"5", "Strongly good"}}

	gradeFields = []field{
		{"content", "Content", "Does it state all the facts, and none that are wrong or added?", grades},
		{"style", "Style", "Does it keep the reference's wording and structure, facts aside?", grades},
		{"fluency", "Fluency", "Is it grammatical and natural, whether or not it is true?", grades},
	}
	rewritingFields = []field{
		{"content", "Content", "Does it keep the input's meaning, and add nothing?", grades},
		{"style", "Style", "Is it rewritten in the way that was asked for, meaning aside?", grades},
		gradeFields[2],
	}
	choiceField = field{"better", "Which is better?", "Weigh content, style and fluency together.", []option{
		{"a", "A is better"}, {"none", "No preference"}, {"b", "B is better"},
	}}
	// choiceMarks has the marks of A and B for each option of choiceField.
	choiceMarks = []runlog.Marks{{2, 1}, {1, 1}, {1, 2}}
)

func newForm(q runlog.Question, order []int) form {
	f := form{ID: q.ID, Task: tasks[q.Kind], Reference: q.Reference, kind: q.Kind, order: order}
	if f.Rewrites = q.Task == corpus.Rewrite && q.Kind != runlog.Rank; f.Rewrites {
		f.Task = rewritingTasks[q.Kind]
	}
	f.Record = text.Record(q.Record)
	for i, t := range q.Record {
		if t.Entity == t.Value || !slices.ContainsFunc(q.Record, func(other corpus.Tuple) bool { return other.Entity != t.Entity }) {
			f.Record[i].Entity = ""
		}
	}
	for i, output := range order {
		f.Sentences = append(f.Sentences, sentence{string(rune('a' + i)), q.Outputs[output].Text})
	}
	switch q.Kind {
	case runlog.Grade:
		if f.Fields = gradeFields; f.Rewrites {
			f.Fields = rewritingFields
		}
	case runlog.Choose:
		f.Fields = []field{choiceField}
	case runlog.Rank:
		places := make([]option, len(order))
		for i := range places {
			places[i].Value = strconv.Itoa(i + 1)
		}
		places[0].Label, places[len(places)-1].Label = "Plainest", "Most formal"
		for _, s := range f.Sentences {
			f.Fields = append(f.Fields, field{Name: "rank_" + s.Letter, Title: "Rank of " + strings.ToUpper(s.Letter), Options: places})
		}
	}
	return f
}

// marks reads an answer, given what was entered in each field.
func (f form) marks(entered func(field string) string) (runlog.Marks, error) {
	shown := make(runlog.Marks, len(f.Fields))
	for i, field := range f.Fields {
		chosen, err := field.parse(entered(field.Name))
		if err != nil {
			return nil, err
		}
		shown[i] = chosen + 1
	}
	switch f.kind {
	case runlog.Grade:
		return shown, nil
	case runlog.Choose:
		shown = choiceMarks[shown[0]-1]
	}
	marks := make(runlog.Marks, len(shown))
	for i, output := range f.order {
		marks[output] = shown[i]
	}
	return marks, nil
}

// entries is the inverse of marks, by the fields' names. It is empty for no marks.
func (f form) entries(marks runlog.Marks) map[string]string {
	if marks == nil {
		return nil
	}
	shown := slices.Clone(marks)
	if f.kind != runlog.Grade {
		for i, output := range f.order {
			shown[i] = marks[output]
		}
	}
	if f.kind == runlog.Choose {
		shown = runlog.Marks{1 + slices.IndexFunc(choiceMarks, func(m runlog.Marks) bool { return slices.Equal(m, shown) })}
	}
	entries := map[string]string{}
	for i, field := range f.Fields {
		entries[field.Name] = field.Options[shown[i]-1].Value
	}
	return entries
}

// noFraction is how spreadsheets end a whole number. Three zeros could be thousands.
var noFraction = regexp.MustCompile(`[.,]00?$`)

// parse returns the index of the option with a value or a label.
func (f field) parse(entered string) (int, error) {
	if entered == "" {
		return 0, errors.New(f.Name + " is empty; give " + f.choices())
	}
	value := noFraction.ReplaceAllString(entered, "")
	i := slices.IndexFunc(f.Options, func(o option) bool { return strings.EqualFold(o.Value, value) || strings.EqualFold(o.Label, entered) })
	if i < 0 {
		return 0, fmt.Errorf("%s is %.40q; give %s", f.Name, entered, f.choices())
	}
	return i, nil
}

// choices lists the options' values.
func (f field) choices() string {
	values := make([]string, len(f.Options))
	for i, o := range f.Options {
		values[i] = o.Value
	}
	last := len(values) - 1
	return strings.Join(values[:last], ", ") + " or " + values[last]
}
