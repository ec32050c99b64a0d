name: retrieval
datasets: [sample-restaurant]
seeds: [1, 2, 3]
metrics: [style_bleu, verbatim, length]
systems:
  - use: rule
  - {use: nearest, sweep: {refill: [false, true]}}
