datasets: [sample-basketball, sample-restaurant]
systems:
  - use: rule
