# version 2 on amd64: fd9d1dbc01025bee d3395b475a247ffe
datasets: [sample-basketball]
with: {width: 12, batch: 4, warmup: 5, pretrain: 25, updates: 50, check_every: 25, max_length: 12, beam: 2}
systems:
  - use: lstm
  - {name: lstm+cover, use: lstm, with: {coverage: 1, noise: 0.1, mask: all}}
