package vectors

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// The settings of Train.
const (
	Window    = 2 // words on each side; a narrow one favours words that can stand for each other
	minCount  = 3
	smoothing = 0.75 // of the contexts' counts
	sweeps    = 3
)

// Train returns unit vectors of at most width numbers. They are the leading left
// singular vectors of the matrix of positive pointwise mutual information, which
// serve as well as skip-gram's (Levy, Goldberg and Dagan, 2015).
func Train(sentences [][]string, width int) Space {
	words, neighbours := gather(sentences)
	matrix := information(neighbours)
	width = min(width, (len(words)+3)/4) // At full rank, all vectors would be orthogonal.

	// Subspace iteration: U ← orthonormal(M·Mᵀ·U).
	random := rand.New(rand.NewPCG(1, 1))
	left, right := newMatrix(len(words), width), newMatrix(len(words), width)
	for _, row := range left {
		for j := range row {
			row[j] = random.NormFloat64()
		}
	}
	for range sweeps {
		for _, row := range right {
			clear(row)
		}
		for word, row := range matrix {
			for _, e := range row {
				floats.AddScaled(right[e.context], float64(e.value), left[word])
			}
		}
		for word, row := range matrix {
			clear(left[word])
			for _, e := range row {
				floats.AddScaled(left[word], float64(e.value), right[e.context])
			}
		}
		orthonormalise(left, width)
	}

	space := make(Space, len(words))
	for i, word := range words {
		normalise(left[i])
		space[word] = make([]float32, width)
		for j, x := range left[i] {
			space[word][j] = float32(x)
		}
	}
	return space
}

// gather numbers the words that are common enough, and lists each one's neighbours.
func gather(sentences [][]string) (words []string, neighbours [][]int32) {
	counts := map[string]int{}
	for _, s := range sentences {
		for _, word := range s {
			counts[word]++
		}
	}
	maps.DeleteFunc(counts, func(_ string, n int) bool { return n < minCount })
	words = slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	ids := make(map[string]int32, len(words))
	for i, word := range words {
		ids[word] = int32(i)
		neighbours = append(neighbours, make([]int32, 0, 2*Window*counts[word]))
	}
	var known []int32
	for _, s := range sentences {
		known = known[:0]
		for _, word := range s {
			if id, ok := ids[word]; ok {
				for _, other := range known[max(0, len(known)-Window):] {
					neighbours[id], neighbours[other] = append(neighbours[id], other), append(neighbours[other], id)
				}
				known = append(known, id)
			}
		}
	}
	return words, neighbours
}

type entry struct {
	context int32
	value   float32
}

// information returns the positive part of log p(context | word) ÷ p(context).
func information(neighbours [][]int32) [][]entry {
	prior := make([]float64, len(neighbours))
	for i, list := range neighbours {
		prior[i] = math.Pow(float64(len(list)), smoothing)
	}
	total := floats.Sum(prior)
	matrix, counts := make([][]entry, len(neighbours)), make([]float64, len(neighbours))
	for word, list := range neighbours {
		for _, context := range list {
			counts[context]++
		}
		for _, context := range list {
			if lift := counts[context] / float64(len(list)) * total / prior[context]; lift > 1 {
				matrix[word] = append(matrix[word], entry{context, float32(math.Log(lift))})
			}
			counts[context] = 0
		}
	}
	return matrix
}

func newMatrix(rows, cols int) [][]float64 {
	return slices.Collect(slices.Chunk(make([]float64, rows*cols), max(cols, 1)))
}

// orthonormalise applies Gram–Schmidt to the columns of m.
func orthonormalise(m [][]float64, width int) {
	columns := newMatrix(width, len(m))
	for j, column := range columns {
		for i := range column {
			column[i] = m[i][j]
		}
		for _, done := range columns[:j] {
			floats.AddScaled(column, -floats.Dot(column, done), done)
		}
		normalise(column)
		for i := range column {
			m[i][j] = column[i]
		}
	}
}

func normalise(v []float64) {
	if length := math.Sqrt(floats.Dot(v, v)); length > 0 {
		floats.Scale(1/length, v)
	}
}
