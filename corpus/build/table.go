package build

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/datasets"
	"github.com/ctrltext/ctrltext/corpus/format"
	"github.com/ctrltext/ctrltext/corpus/text"
)

// A row is an instance as it was typed, and where.
type row struct {
	line            int
	fields          []field
	source, control string
	text            string
}

// A table is the rows of one file.
type table struct {
	format.File
	kind string
	task corpus.Task
	rows []row
}

// readTables reads CSV files with one sentence a row. The first is the one to learn from.
func readTables(ctx context.Context, files []format.File, o Options) (src source, err error) {
	tables := make([]table, len(files))
	for i, f := range files {
		if tables[i], err = readTable(ctx, f, o); err != nil {
			return src, err
		}
		if tables[i].task != tables[0].task {
			return src, f.ErrorOn(1, fmt.Errorf("it holds %s, but %s holds %s", tables[i].kind, files[0].Path, tables[0].kind))
		}
	}
	src = source{kind: tables[0].kind, task: tables[0].task, usualDifference: 2}
	if src.task == corpus.Rewrite {
		src.files, err = eachRow(ctx, tables, func(_, _ int, r row) (corpus.Instance, error) { return rewriting(r) })
	} else {
		src.files, err = describing(ctx, tables, o.EntityColumn)
	}
	return src, err
}

// eachRow makes an instance of each row, and adds the file and line to any error.
func eachRow(ctx context.Context, tables []table, of func(table, place int, r row) (corpus.Instance, error)) ([][]corpus.Instance, error) {
	files := make([][]corpus.Instance, len(tables))
	for t, table := range tables {
		for i, r := range table.rows {
			in, err := of(t, i, r)
			if err := errors.Join(err, ctx.Err()); err != nil {
				return nil, table.ErrorOn(r.line, err)
			}
			files[t] = append(files[t], in)
		}
	}
	return files, nil
}

func rewriting(r row) (in corpus.Instance, err error) {
	tokenizer := text.Tokenizer{Convention: text.Rewriting}
	in.Reference, in.ReferenceText, in.Control = tokenizer.Tokens(r.source), r.source, corpus.Control(text.Token(r.control))
	if r.text != "" {
		in.Sentence, in.Answers = tokenizer.Tokens(r.text), []string{r.text}
		err = corpus.CheckLength("answer", len(in.Sentence), corpus.MaxTokens, "tokens")
	}
	return in, errors.Join(corpus.CheckLength("source", len(in.Reference), corpus.MaxTokens, "tokens"), err)
}

func describing(ctx context.Context, tables []table, entity string) ([][]corpus.Instance, error) {
	habits := learnHabits(tables[0].rows)
	files, err := eachRow(ctx, tables, func(_, _ int, r row) (in corpus.Instance, err error) {
		in.Record = habits.record(r.fields)
		return in, setEntity(in.Record, entity)
	})
	if err != nil {
		return nil, err
	}
	// Numbers must be tokens of their own before they can be copied or extracted.
	numeric := datasets.MostlyNumeric(files[0])
	known := text.Tokenizer{Convention: text.Convention{SplitHyphens: numeric, Digits: numeric, Pairs: numeric}}.With(values(files[0])...)
	return eachRow(ctx, tables, func(t, i int, r row) (corpus.Instance, error) {
		in := files[t][i]
		in.Sentence, in.Answers = known.With(in.Record.Values()...).Tokens(r.text), []string{r.text}
		respell(in)
		return in, corpus.CheckPair(in.Record, in.Sentence)
	})
}

// respell gives a value its own case where a sentence has it in no other way, as at its start.
func respell(in corpus.Instance) {
	for _, t := range in.Record {
		if i := slices.IndexFunc(in.Sentence, func(token string) bool { return strings.EqualFold(token, t.Value) }); i >= 0 && !slices.Contains(in.Sentence, t.Value) {
			in.Sentence[i] = t.Value
		}
	}
}

// values lists the values of the pairs, each once.
func values(pairs []corpus.Instance) []string {
	var list []string
	seen := map[string]bool{}
	for _, in := range pairs {
		for _, t := range in.Record {
			if !seen[t.Value] {
				seen[t.Value], list = true, append(list, t.Value)
			}
		}
	}
	return list
}
