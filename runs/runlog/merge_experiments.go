package runlog

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"strings"
)

// joinExperiments returns those of ours that gain from theirs of the same name. One of theirs
// that does not fit in whole also gets a name of its own, so that all of it can be reported.
func (m *merger) joinExperiments(ctx context.Context) (gained []Experiment, _ error) {
	names, err := m.ours.column(ctx, `SELECT name FROM theirs.experiments INTERSECT SELECT name FROM main.experiments`)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		ours, oursErr := m.ours.Outline(ctx, name)
		theirs, theirsErr := m.theirs.Outline(ctx, name)
		study, studyErr := m.otherStudy(ctx, name)
		if err := cmp.Or(oursErr, theirsErr, studyErr); err != nil {
			return nil, err
		}
		joined := ours.join(theirs.Without(ours.readsOtherwise), func(own, other *Run) *Run {
			if !own.State.HasOutputs() && other.State.HasOutputs() && own.ID != other.ID {
				return other
			}
			return own
		}, false)
		if joined.Study = cmp.Or(ours.Study, theirs.Study); !reflect.DeepEqual(joined, ours) {
			gained = append(gained, joined)
		}
		if err := m.keepApart(ctx, theirs, joined, study); err != nil {
			return nil, err
		}
	}
	return gained, nil
}

// readsOtherwise says whether a run read other files than its row does here, as another version
// of a program. It would pass for a seed of this one, since its own files are not here to compare.
func (e Experiment) readsOtherwise(at Place, r *Run) (otherwise bool) {
	for here, own := range e.Places {
		sharesFiles := here.Seed == at.Seed || !bytes.Contains(own.Settings, []byte("{seed}"))
		if here.Dataset != at.Dataset || here.System != at.System || !sharesFiles || own.Inputs.ID == "" || r.Inputs.ID == "" {
			continue
		}
		if own.Inputs.ID == r.Inputs.ID && own.State != Stale {
			return false
		}
		otherwise = true
	}
	return otherwise
}

func (m *merger) keepApart(ctx context.Context, theirs, joined Experiment, otherStudy string) error {
	const shown = 4
	var ids, differences []string
	listed := maps.Collect(joined.Places)
	for at, r := range theirs.Places {
		if r.State.HasOutputs() && (listed[at] == nil || listed[at].ID != r.ID) {
			ids, differences = append(ids, r.ID), append(differences, at.String())
		}
	}
	if n := len(differences); n > shown+1 {
		differences = append(differences[:shown], fmt.Sprintf("%d more runs", n-shown))
	}
	if otherStudy != "" {
		differences = append(differences, "the human study")
	}
	if len(differences) == 0 {
		return nil
	}
	name := theirs.Name
	theirs.Name, theirs.Spec, theirs.Declared = name+"-"+shortHash(3, append(ids, otherStudy)...), "", nil
	m.conflict("%s differs there in %s; this folder's stays, and the other is kept as the experiment %s", name, strings.Join(differences, ", "), theirs.Name)
	return m.theirs.transact(ctx, func(b *batch) {
		if m.theirs.list(b, theirs); otherStudy != "" {
			for _, statement := range moveStudy {
				b.exec(statement, name, theirs.Name)
			}
		}
	})
}
