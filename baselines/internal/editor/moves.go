package editor

// Scores are in nats. The constants here and in beam.go were chosen on the dev splits
// of nba and restaurant, and are the same for both.
const (
	// A word that surprises the writer by more than limit is more often an error than a
	// choice, so the excess costs steeply.
	limit, steepness = 3.5, 3
	// A word that goes on from the reference has the limit of its surprise there plus
	// slack, and gets a share of that surprise back.
	slack, refund = 1, 0.7

	// An abrupt end spares the cost of all that should follow, so its surprise counts more.
	endWeight = 2

	repeatCost = 8  // of naming an entity again where the reference does not
	cueCost    = 12 // of parting a cue from its value
	strayCost  = 35 // of giving a fact to the wrong entity

	// These are in units of the style setting.
	insertCost = 0.35
	backCost   = 1.5 // of going back in the reference
)

// runRewards are by the length of a run of kept words, in units of the style setting.
// Short runs earn little, since each join is a chance of an error.
var runRewards = [...]float64{1: 0.25, 2: 0.5, 3: 0.75, 4: 1}

// fluency scores a word by the writer's surprise, some of which may be excused.
func fluency(surprise, excuse float64) float64 {
	return -max(0, surprise-refund*excuse) - steepness*max(0, surprise-max(limit, excuse+slack))
}

func (b *beam) inserting(surprise float64) float64 { return fluency(surprise, 0) - insertCost*b.style }

// keeping scores a word that stands for a part of the reference. The excuse is for the
// author's own choices, so it holds only within a run.
func (b *beam) keeping(d *draft, part int, surprise, excuse float64) float64 {
	run := d.runTo(part)
	reward := runRewards[min(run, len(runRewards)-1)]
	if part < d.last {
		reward -= backCost
	}
	if run == 1 {
		excuse = 0
	}
	if part == len(b.parts)-1 {
		surprise *= endWeight
	}
	return fluency(surprise, excuse) + reward*b.style
}

// extend offers every way to go on from d. It is given the writer's surprise at each
// of the beam's columns, and its likeliest fillers.
func (b *beam) extend(d *draft, surprises []float64, fresh []suggestion) {
	hurried := b.steps <= d.unplaced+1
	for i := range b.facts {
		if f := &b.facts[i]; !d.placed.has(i) || f.name == i && !hurried {
			b.offer(b.stating(d, i, surprises[f.column]))
		}
	}
	if hurried && d.unplaced > 0 {
		return
	}
	for at := range b.parts {
		p := &b.parts[at]
		for i := range p.spellings {
			s := &p.spellings[i]
			// The writer cannot tell numbers or rare words apart, so they keep their context.
			if !d.kept.has(at) && (!s.token.vague() || d.runTo(at) > 1) {
				b.offer(move{from: d, spelling: s, fact: none, part: at, score: b.keeping(d, at, surprises[s.column], p.excuse) - p.risk})
			}
		}
	}
	for _, s := range fresh {
		b.offer(move{from: d, spelling: &s.spelling, fact: none, part: none, score: b.inserting(s.surprise) - s.risk*s.surprise})
	}
}

// stating returns the best move for a fact: inserted, or in the place of a value.
func (b *beam) stating(d *draft, i int, surprise float64) move {
	f, again := &b.facts[i], d.placed.has(i)
	m := move{from: d, spelling: &f.spelling, fact: i, part: none, score: b.inserting(surprise)}
	if again {
		m.score -= repeatCost
	}
	for at := range b.parts {
		p := &b.parts[at]
		if p.typ == "" || d.kept.has(at) || again && !p.again {
			continue
		}
		excuse := 0.0
		if p.typ == f.typ {
			excuse = p.excuse
		}
		if score := b.keeping(d, at, surprise, excuse); score > m.score {
			m.part, m.score = at, score
		}
	}
	if b.strays(d, i) {
		m.score -= strayCost
	}
	return m
}
