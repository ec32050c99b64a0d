package probe

// A Wording holds the phrases of the probes that some judge also learns from.
type Wording struct {
	separators []string
	// A denial stands after an auxiliary verb, before another verb, or before that verb's stem.
	afterAuxiliary, beforeVerb, beforePresent, beforePast []string
}

// No phrase is in both wordings, so an audit never asks what a judge was taught.
var (
	ForTraining = Wording{
		separators:     []string{"", ",", "", ",", "/", "and"},
		afterAuxiliary: []string{"not", "not", "n't", "never"}, beforeVerb: []string{"never"},
		beforePresent: []string{"does not", "does n't"}, beforePast: []string{"did not", "did n't"},
	}
	ForAudit = Wording{
		separators:     []string{";", "-", ":"},
		afterAuxiliary: []string{"no longer", "by no means", "in no way"}, beforeVerb: []string{"no longer", "at no point"},
		beforePresent: []string{"fails to", "cannot"}, beforePast: []string{"failed to", "was unable to"},
	}
)

// The rest is general English, and serves only audits.
var (
	inventions = []string{
		", according to a report in a Swedish newspaper", ", and a film about it will be made next year", ", thanks to a gift from a retired astronaut",
		". The mayor has praised this in a speech", ". A fire broke out there last winter", ". Millions have watched it on television",
		", which earned a national award", ". The owner was once a dentist", ", despite a long dispute with the tax office", " since the flood of 1987",
	}
	// results and qualities have the opposites of some words.
	results = map[string][]string{
		"defeated": {"lost to", "fell to", "were beaten by"}, "beat": {"lost to", "fell to"}, "outscored": {"were outscored by"},
	}
	qualities = map[string][]string{
		"high": {"low"}, "low": {"high"}, "cheap": {"expensive", "costly"}, "expensive": {"cheap"}, "near": {"far from"},
		"good": {"bad", "poor"}, "poor": {"great", "superb"}, "excellent": {"terrible", "awful"},
	}
	// leads cannot end a phrase, and links cannot follow them.
	leads = []string{"a", "an", "the", "of", "with", "at", "from", "to", "its", "his", "their"}
	links = []string{"and", "but", "while", "is", "was", "has", "with", "in", "on"}
)
