# version 1 on amd64: 449ed6a19515ed26
datasets: [sample-formalization]
systems:
  - use: autoencoder
    with: {width: 12, embedding: 8, batch: 4, warmup: 5, pretrain: 25, max_length: 12, samples: 3}
