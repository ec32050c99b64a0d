# version 2 on amd64: e6151ded192cfda3 8aa9addddb08b489
datasets: [sample-basketball]
with: {width: 12, batch: 4, warmup: 5, pretrain: 25, updates: 50, check_every: 25, max_length: 12, beam: 2}
systems:
  - {use: transformer, with: {blocks: 1, heads: 2}}
  - {name: transformer+copy+cover, use: transformer, with: {blocks: 1, heads: 2, copy: true, coverage: 1}}
