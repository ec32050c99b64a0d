package corpus

// A Dataset is three splits of instances. It is shared between runs, so nothing
// may change it once it is loaded.
type Dataset struct {
	Info
	Train, Dev, Test []Instance
	// Hash identifies the instances of all three splits.
	Hash string
}

// Info describes a dataset without loading it.
type Info struct {
	Name  string // as specs write it
	Title string // as tables print it
	// Generated marks sample data, which is never shown beside published figures.
	Generated bool
	// Metrics names the scores that are reported unless a spec chooses others.
	Metrics []string
}
