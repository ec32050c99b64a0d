# version 1 on amd64: 1c1dbb09ce9ad93a 1c1dbb09ce9ad93a
datasets: [sample-formalization]
systems:
  - use: no-predictor
    with: {width: 12, embedding: 8, batch: 4, warmup: 5, pretrain: 25, max_length: 12, samples: 3, updates: 75, check_every: 25, predictor_updates: 10, predictor_width: 8, rounds: 2}
