# version 1 on amd64: dc96aad4e4340ccf
datasets: [sample-formalization]
systems:
  - {use: mueller, with: {width: 12, embedding: 8, batch: 4, warmup: 5, updates: 50, max_length: 12, latent: 4}}
