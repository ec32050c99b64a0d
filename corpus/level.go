package corpus

// A Level is how formal a sentence is asked to become. It is empty where an input
// asks for none.
type Level string

// The levels, which are the controls 1, 2 and 3 of Jain et al.
const (
	Default Level = "default"
	Mid     Level = "mid"
	High    Level = "high"
)

// Levels lists the levels, the least formal first.
func Levels() []Level { return []Level{Default, Mid, High} }
