# version 2 on amd64: 571d76ae3884beea
datasets: [sample-basketball]
with: {width: 12, batch: 4, warmup: 5, pretrain: 25, updates: 50, check_every: 25, max_length: 12, beam: 2}
systems:
  - use: attncopy
