package manipulation

// departures lists those that are the same for every system.
func (n Network) departures() (ways []string) {
	if n.Noise > 0 && !n.IgnoreReference {
		ways = append(ways, "training adds noise to the references, and hides the record or the reference from some examples")
	}
	if n.ShuffleTuples {
		ways = append(ways, "each record's tuples are shuffled")
	}
	switch {
	case !n.Copy:
	case n.Mask == MaskAll:
		ways = append(ways, "the values of all records are masked, as in the authors' code")
	case n.Mask == MaskNone:
		ways = append(ways, "no values are masked")
	}
	return ways
}

// Departures implements experiments.Variant. The paper has a Transformer that does
// not copy, but no such LSTM.
func (r Recipe) Departures() []string {
	if !r.Copy && r.Blocks == 0 {
		return append(r.departures(), "the LSTM does not copy")
	}
	return r.departures()
}

// Departures implements experiments.Variant.
func (r StyleTransfer) Departures() []string {
	if r.Copy {
		return append(r.departures(), "the decoder copies from the record")
	}
	return r.departures()
}
