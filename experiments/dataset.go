package experiments

import (
	"context"
	"fmt"

	"github.com/ctrltext/ctrltext/corpus"
)

// A Dataset is a plugin's data, which a spec names as it does a built-in one.
type Dataset struct {
	// Info needs Name and Task.
	corpus.Info
	// Load returns the splits. It is called only for a spec or command that uses them.
	Load func(ctx context.Context) (train, dev, test []corpus.Instance, err error)
}

// Needs says what a method or a metric requires of a dataset. The zero value suits any.
type Needs struct {
	// Task is empty for either.
	Task corpus.Task
	// Answers asks for human sentences, and Language for general text and a lexicon.
	Answers, Language bool
	// Pairs asks for human sentences in the training split.
	Pairs    bool
	Controls []corpus.Control
}

// Check says what a dataset lacks, in words that follow the name of the method or metric.
func (n Needs) Check(data corpus.Info) error {
	switch {
	case n.Task != "" && n.Task != data.Task:
		return fmt.Errorf("is for the task %q, but the task of %s is %q", n.Task, data.Name, data.Task)
	case n.Answers && data.Unanswered, n.Pairs && data.Unanswered:
		return fmt.Errorf("needs human answers, which %s lacks", data.Name)
	case n.Pairs && data.Unpaired:
		return fmt.Errorf("needs human answers to learn from, which the training split of %s lacks", data.Name)
	case n.Language && !data.HasLanguage:
		return fmt.Errorf("needs general text and a lexicon, which %s lacks", data.Name)
	}
	for _, control := range n.Controls {
		if err := data.CheckControl(control); err != nil {
			return fmt.Errorf("needs the level %s, but %w", control, err)
		}
	}
	return nil
}
