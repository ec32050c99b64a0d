# version 1 on amd64: 5241d37b98395af0
datasets: [sample-simplification]
systems:
  - {use: skyline, with: {width: 12, embedding: 8, batch: 4, warmup: 5, updates: 50, max_length: 12}}
