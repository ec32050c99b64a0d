# version 1 on amd64: 0f1bd4092571a924 0f1bd4092571a924
datasets: [sample-formalization]
systems:
  - use: one-shot
    with: {width: 12, embedding: 8, batch: 4, warmup: 5, pretrain: 25, max_length: 12, samples: 3, updates: 75, check_every: 25, predictor_updates: 10, predictor_width: 8}
