package experiments

// A Study is a human evaluation.
type Study struct{}

func (l *loader) readStudy(node) error { return nil }

// checkStudy checks what only the whole spec can show.
func (l *loader) checkStudy() error { return nil }
