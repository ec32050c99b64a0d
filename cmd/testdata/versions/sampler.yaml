# version 1 on amd64: d26fe386a3a18912 789d0cfcbaf160fa
datasets: [sample-formalization]
systems:
  - {use: sampler, with: {samples: 3}}
