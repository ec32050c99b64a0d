package corpus

// Language is what comes with a dataset besides its instances.
type Language struct{}
