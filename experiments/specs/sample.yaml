name: sample
title: A quick run on generated data
datasets: [sample-basketball, sample-restaurant]
seeds: [1, 2, 3]
systems:
  - {use: rule, block: Reference baselines}
