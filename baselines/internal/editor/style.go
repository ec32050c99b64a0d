package editor

// order is the longest run of words that counts towards style.
const order = 4

// A wording holds the runs of words of a reference. One value is as good as another.
type wording struct {
	runs   map[[order]int]bool
	length int
}

func (w token) masked() int {
	if w.isSlot() || w.ID == anyValue {
		return anyValue
	}
	return reservedID + 1 + w.ID
}

// runs yields those of every length up to the order.
func (t template) runs(yield func([order]int) bool) {
	for start := range t {
		var run [order]int
		for n, w := range t[start:min(start+order, len(t))] {
			if run[n] = w.masked(); !yield(run) {
				return
			}
		}
	}
}

func wordingOf(reference template) wording {
	w := wording{map[[order]int]bool{}, len(reference)}
	for run := range reference.runs {
		w.runs[run] = true
	}
	return w
}

// distance is in words: those of a template that the reference lacks, and half of those that it has lost. A word counts by its share of the runs that it starts.
func (w wording) distance(t template) float64 {
	var fresh, kept float64
	for run := range t.runs {
		if w.runs[run] {
			kept += 1.0 / order
		} else {
			fresh += 1.0 / order
		}
	}
	return fresh + max(float64(w.length)-kept, 0)/2
}

// change is a quick guess at how far an edit adds to that distance.
func change(old, fresh template) float64 {
	for len(old) > 0 && len(fresh) > 0 && old[0].masked() == fresh[0].masked() {
		old, fresh = old[1:], fresh[1:]
	}
	for len(old) > 0 && len(fresh) > 0 && old[len(old)-1].masked() == fresh[len(fresh)-1].masked() {
		old, fresh = old[:len(old)-1], fresh[:len(fresh)-1]
	}
	if len(old)+len(fresh) == 0 {
		return 0
	}
	return float64(len(fresh)) + float64(len(old)+order)/2
}

// joinsOf returns the start of a template, and each further place in it around which the reference differs.
func (w wording) joinsOf(t template) []gap {
	joins := []gap{{}}
	for at := 1; at <= len(t); at++ {
		var run [order]int
		for n, token := range t[max(at-order/2, 0):min(at+order/2, len(t))] {
			run[n] = token.masked()
		}
		if !w.runs[run] || at == len(t) {
			joins = append(joins, gap{at, at})
		}
	}
	return joins
}
