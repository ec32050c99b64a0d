# version 1 on amd64: 442e851084cde6a8 442e851084cde6a8 a4a506f2ba95bb9a
datasets: [sample-formalization]
systems:
  - use: with-predictor
    with: {width: 12, embedding: 8, batch: 4, warmup: 5, pretrain: 25, max_length: 12, samples: 3, updates: 75, check_every: 25, predictor_updates: 10, predictor_width: 8, rounds: 2}
  - name: poster
    use: with-predictor
    levels: [high]
    with: {additions: [], width: 12, embedding: 8, batch: 4, warmup: 5, pretrain: 25, max_length: 12, samples: 3, updates: 50, check_every: 25, predictor_updates: 10, predictor_width: 8, rounds: 2}
