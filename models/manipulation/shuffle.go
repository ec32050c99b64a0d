package manipulation

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
)

// shuffled returns a record in a random order. That depends only on the seed and the
// tuples, so neither their old order nor the rest of a batch can show through.
func shuffled(record corpus.Record, seed uint64) corpus.Record {
	record = slices.SortedFunc(slices.Values(record), func(a, b corpus.Tuple) int {
		return cmp.Or(cmp.Compare(a.Entity, b.Entity), cmp.Compare(a.Type, b.Type), cmp.Compare(a.Value, b.Value))
	})
	hash := fnv.New64a()
	fmt.Fprint(hash, record)
	rand.New(rand.NewPCG(seed, hash.Sum64())).Shuffle(len(record), func(i, j int) { record[i], record[j] = record[j], record[i] })
	return record
}
