package study

import (
	"crypto/sha256"
	"math/rand/v2"
	"slices"

	"github.com/ctrltext/ctrltext/runs/runlog"
)

// queue returns the questions that a rater has answered or that still need raters,
// in the rater's own order. Questions of one dataset and kind stay together, so
// that the task seldom changes.
func (s *Study) queue(rater string, ratings runlog.Ratings) []runlog.Question {
	queue := slices.Clone(s.asked)
	random := randomFor(rater)
	for rest := queue; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].Dataset == rest[0].Dataset && rest[n].Kind == rest[0].Kind {
			n++
		}
		random.Shuffle(n, func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
		rest = rest[n:]
	}
	return slices.DeleteFunc(queue, func(q runlog.Question) bool {
		return ratings[q.ID][rater] == nil && len(ratings[q.ID]) >= s.raters
	})
}

// formFor shuffles a question's outputs, in the same way each time for one rater.
func formFor(rater string, q runlog.Question) form {
	return newForm(q, randomFor(rater+"\n"+q.ID).Perm(len(q.Outputs)))
}

func randomFor(key string) *rand.Rand { return rand.New(rand.NewChaCha8(sha256.Sum256([]byte(key)))) }
