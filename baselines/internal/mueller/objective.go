package mueller

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/models/decode"
	"github.com/ctrltext/ctrltext/models/reward"
	"github.com/ctrltext/ctrltext/models/train"
	"github.com/ctrltext/ctrltext/nn"
	"github.com/ctrltext/ctrltext/nn/kernel"
)

// An objective is the sum of four losses: reconstruction, divergence from the prior, the
// error of F at the posterior's mean, and invariance, which keeps F(z) near F(E(D(z))).
type objective struct {
	*network
	batches      *train.Shuffle[corpus.Sentence]
	mean, spread float64 // of the outcome

	autoencoding   *nn.Graph
	read           sentences
	inputs, owners nn.Tokens
	labels         nn.Labels
	draw           drawOp
	outcomes       given
	kl             pairLoss

	roundTrip  *nn.Graph
	writer     *writer
	prior      given
	invariance pairLoss
}

func outcome(s corpus.Sentence) float64 { return reward.SizeOf(s).Score() }

func (n *network) newObjective(seed uint64) *objective {
	o := &objective{
		network: n, batches: train.NewShuffle(n.train, n.Batch, seed), writer: n.newWriter(),
		autoencoding: nn.NewGraph(n.engine), roundTrip: nn.NewGraph(n.engine),
		kl: pairLoss{term: divergence}, invariance: pairLoss{term: squaredError},
	}
	var outcomes []float64
	for _, s := range n.train {
		outcomes = append(outcomes, outcome(s))
	}
	o.mean, o.spread = stat.PopMeanStdDev(outcomes, nil)

	g := o.autoencoding
	summary := n.summarise(g, &o.read)
	mean, logVariance := n.mean.Apply(g, summary), n.logVariance.Apply(g, summary)
	g.Minimize(n.generator.Loss(g, n.decode(g, g.Apply(&o.draw, mean, logVariance), &o.inputs, &o.owners), &o.labels))
	g.Minimize(g.Apply(&o.kl, mean, logVariance))
	g.Minimize(g.Apply(&pairLoss{term: squaredError, weight: n.Outcome}, n.predict(g, mean), g.Apply(&o.outcomes)))

	g = o.roundTrip
	g.Minimize(g.Apply(&o.invariance, n.predict(g, g.Apply(&o.prior)), n.predict(g, n.mean.Apply(g, n.summarise(g, &o.read)))))
	return o
}

// ramp rises from 0 to 1 between two shares of the updates.
func (o *objective) ramp(update int, from, to float32) float32 {
	return min(max((float32(update)/float32(o.Updates)-from)/(to-from), 0), 1)
}

// backpropagate raises the weight of the divergence first, and then that of invariance.
func (o *objective) backpropagate(u train.Update) (float64, error) {
	r := rand.New(rand.NewPCG(u.Seed, 0))
	o.kl.weight, o.invariance.weight = o.KL*o.ramp(u.Number, 0.2, 0.6), o.Invariance*o.ramp(u.Number, 0.6, 0.8)
	o.setBatch(o.batches.Batch(u.Number), r)
	loss, err := o.autoencoding.Loss(u.Seed)
	if err != nil || o.invariance.weight == 0 {
		return loss, err
	}
	if err := o.setRoundTrip(r); err != nil {
		return 0, err
	}
	invariance, err := o.roundTrip.Loss(0)
	return loss + invariance, err
}

func (o *objective) setBatch(batch []corpus.Sentence, r *rand.Rand) {
	o.inputs.Reset()
	o.owners.Reset()
	o.labels.Reset()
	o.draw.noise, o.outcomes.value = o.normal(len(batch), r), kernel.NewMat(len(batch), 1)
	all := make([][]int, len(batch))
	for i, s := range batch {
		all[i] = o.vocabulary.IDs(s, nil)
		o.inputs.Add(o.vocabulary.Shifted(all[i])...)
		for _, id := range all[i] {
			o.owners.Add(i)
			o.labels.Add(id, 1/float32(len(batch)))
		}
		o.outcomes.value.Data[i] = float32((outcome(s) - o.mean) / max(o.spread, 1e-3))
	}
	o.read.set(all)
}

// setRoundTrip decodes a few codes from the prior.
func (o *objective) setRoundTrip(r *rand.Rand) error {
	o.prior.value = o.normal((o.Batch+7)/8, r)
	written, err := o.writer.write(o.prior.value)
	for i := range written {
		written[i] = append(written[i], decode.End)
	}
	o.read.set(written)
	return err
}

func (o *objective) normal(rows int, r *rand.Rand) nn.Mat {
	m := kernel.NewMat(rows, o.Latent)
	for i := range m.Data {
		m.Data[i] = float32(r.NormFloat64())
	}
	return m
}
