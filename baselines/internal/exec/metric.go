package exec

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/format"
	"github.com/ctrltext/ctrltext/experiments"
)

// Metric returns the mean of a program's scores. Its version stands for the program's settings and files.
func (s *system) Metric(name string) (experiments.Metric, error) {
	if s.Fits || s.Dev || s.Deterministic || s.ReferenceRecord {
		return experiments.Metric{}, errors.New(`"fit", "dev", "deterministic" and "reference_record" are for systems`)
	}
	_, missing := os.Stat(cmp.Or(s.Dir, "."))
	if err := cmp.Or(s.Validate(), missing); err != nil {
		return experiments.Metric{}, err
	}
	_, files, _ := s.Folder() // It finds no fault.
	j := &judge{system: s, sums: map[string]string{}}
	hash := sha256.New()
	fmt.Fprintf(hash, "%d %q %q %s\n", Protocol, s.Command, s.Env, s.Settings)
	for _, path := range files {
		if j.sums[path] = checksum(path); j.sums[path] == "" {
			return experiments.Metric{}, fmt.Errorf("%s cannot be read", path)
		}
		fmt.Fprintf(hash, "%q %s\n", filepath.Base(path), j.sums[path])
	}
	return experiments.Metric{
		Name: name, Version: int(binary.BigEndian.Uint32(hash.Sum(nil))>>1) | 1, Prepare: j.prepare, Close: j.close,
		Scores: []experiments.Score{{
			Name: name, Title: name, Summary: "The mean of the scores that " + strings.Join(s.Command, " ") + " gives.",
			Value: func(sum []float64) float64 { return sum[0] / max(sum[1], 1) },
		}},
	}, nil
}

// A judge is a program that scores. It starts when it is first needed, and then serves every
// run and dataset, so that its model loads once.
type judge struct {
	system *system
	sums   map[string]string // of its files, by path

	mu      sync.Mutex
	session *session // nil unless the program is running
}

// A scorer is a judge for one dataset.
type scorer struct {
	*judge
	dir     string
	threads int
}

func (j *judge) prepare(_ context.Context, _ *corpus.Dataset, res experiments.Resources) (experiments.Scorer, error) {
	dir, err := filepath.Abs(res.Dir)
	return scorer{j, dir, res.Threads()}, cmp.Or(err, j.system.Env.check())
}

func (scorer) ReadsText() bool { return true }

// Signature has no spaces, since those part one signature from the next.
func (s scorer) Signature() string {
	return strings.Join(strings.Fields(fmt.Sprintf("command:%s|settings:%s", strings.Join(s.system.Command, " "), s.system.Settings)), ",")
}

func (s scorer) Score(ctx context.Context, instances []corpus.Instance, outputs []corpus.Sentence) (_ []experiments.Verdict, err error) {
	var request bytes.Buffer
	h := header{Protocol: Protocol, Step: scoreStep, Count: len(instances), Dir: s.dir, Threads: s.threads, Settings: s.system.Settings}
	if err := cmp.Or(json.NewEncoder(&request).Encode(h), format.ExportOutputs(&request, instances, outputs)); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.session == nil {
		if s.session, err = s.open(ctx); err != nil {
			return nil, err
		}
	}
	limited, cancel := s.system.limited(ctx)
	defer cancel()
	verdicts, err := s.session.ask(limited, request.Bytes(), instances)
	if err == nil {
		return verdicts, nil
	}
	// Nothing says where the program has got to, so the next run starts it again.
	log := s.session.log
	defer log.file.Close()
	s.session.end(0)
	if s.session = nil; ctx.Err() != nil {
		return nil, ctx.Err()
	}
	input, inputErr := newInput(s.dir, scoreStep, request.Bytes())
	return nil, errors.Join(s.system.failure(scoreStep, cmp.Or(context.Cause(limited), err), log, input), inputErr)
}

func (j *judge) close() {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.session != nil {
		j.session.end(graceTime)
		j.session.log.file.Close()
		j.session = nil
	}
}
