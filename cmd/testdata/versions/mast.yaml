# version 2 on amd64: 88a200c29bd90047
datasets: [sample-basketball]
with: {width: 12, batch: 4, warmup: 5, pretrain: 25, updates: 50, check_every: 25, max_length: 12, beam: 2}
systems:
  - use: mast
