# version 1 on amd64: 084da342f936eaa0 09a2cb86c9413d17
datasets: [sample-basketball, sample-restaurant]
systems:
  - use: rule
