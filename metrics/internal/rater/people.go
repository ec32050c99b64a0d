package rater

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/ctrltext/ctrltext/corpus/download"
)

// A RatedSet is a public file of sentences that people have rated.
type RatedSet struct {
	Name  string
	path  string
	parse func(data []byte) (rated, error)
}

// rated has each person's rating of each question, in the order of the file.
type rated struct {
	questions []Question
	ratings   [][]float64
}

func (r *rated) add(q Question, rating float64) {
	r.questions, r.ratings = append(r.questions, q), append(r.ratings, []float64{rating})
}

const (
	unieval = "maszhongming/UniEval/d33e7b6cfebe97b2bafe435adbd818230d5a416a/reproduce/data/data2text/"
	asset   = "facebookresearch/asset/9d659040d0d8942dbc4cd65cf357563b43fd9ab4/human_ratings/human_ratings.csv"
	sts     = "PhilipMay/stsb-multi-mt/30de0dec4ee199b7f42351d3f1a0b19592955385/data/"
	cola    = "nyu-mll/CoLA-baselines/dd095d3646ed05a315280aaa8ed4ec84ba435b3e/acceptability_corpus/cola_public/raw/"
)

// These sets only test the judges.
var (
	SFRES        = RatedSet{"people's ratings of naturalness in SFRES (Novikova et al., 2017)", unieval + "sfres.json", naturalness}
	SFHOT        = RatedSet{"people's ratings of naturalness in SFHOT (Novikova et al., 2017)", unieval + "sfhot.json", naturalness}
	ASSETFluency = RatedSet{"people's ratings of fluency in ASSET (Alva-Manchego et al., 2020)", asset, aspectOfASSET("fluency")}
	ASSETMeaning = RatedSet{"people's ratings of meaning kept in ASSET (Alva-Manchego et al., 2020)", asset, aspectOfASSET("meaning")}
	STSTest      = RatedSet{"people's ratings of similarity in the STS benchmark's test split (Cer et al., 2017)", sts + "stsb-en-test.csv", similarity}
)

// CoLA is the one that a judge learns from.
var CoLA = RatedSet{"linguists' judgements in CoLA's training split (Warstadt et al., 2019)", cola + "in_domain_train.tsv", acceptability}

// Read returns the questions, and the mean rating of each.
func (s RatedSet) Read(ctx context.Context) (questions []Question, means []float64, _ error) {
	fetcher, err := download.NewFetcher()
	if err != nil {
		return nil, nil, err
	}
	data, err := fetcher.Read(ctx, download.Pinned(s.path))
	if err != nil {
		return nil, nil, err
	}
	r, err := s.parse(data)
	for _, ratings := range r.ratings {
		means = append(means, stat.Mean(ratings, nil))
	}
	return r.questions, means, err
}

// number reads a field of a file whose hash has been checked.
func number(field string) float64 {
	x, _ := strconv.ParseFloat(field, 64)
	return x
}

func naturalness(data []byte) (r rated, _ error) {
	var items []struct {
		Output string `json:"system_output"`
		Scores struct{ Naturalness float64 }
	}
	err := json.Unmarshal(data, &items)
	for _, item := range items {
		r.add(Question{Output: item.Output}, item.Scores.Naturalness)
	}
	return r, err
}

func aspectOfASSET(aspect string) func([]byte) (rated, error) {
	return func(data []byte) (r rated, _ error) {
		rows, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
		for _, row := range rows { // the original, its simplification, an id, the aspect, a worker and a rating
			q := Question{Source: row[0], Output: row[1]}
			switch at := slices.Index(r.questions, q); {
			case row[3] != aspect:
			case at < 0:
				r.add(q, number(row[5]))
			default:
				r.ratings[at] = append(r.ratings[at], number(row[5]))
			}
		}
		return r, err
	}
}

func similarity(data []byte) (r rated, _ error) {
	rows, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
	for _, row := range rows {
		r.add(Question{Source: row[0], Output: row[1]}, number(row[2]))
	}
	return r, err
}

func acceptability(data []byte) (r rated, _ error) {
	for line := range strings.Lines(string(data)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		r.add(Question{Output: fields[3]}, number(fields[1]))
	}
	return r, nil
}
