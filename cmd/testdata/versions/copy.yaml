# version 1 on amd64: bae00ed757d3addd
datasets: [sample-formalization]
systems:
  - use: copy
