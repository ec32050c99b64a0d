# One setting of the paper's best model at a time. Rows that equal lstm+cover, here or
# in reproduce, are trained once.
name: ablations
title: Ablations of the LSTM with coverage
datasets: [restaurant, restaurant-leaky]
seeds: [1, 2, 3]
with: {coverage: 1}
systems:
  - {name: lstm+cover, use: lstm, block: The full model}
  - {name: balance, use: lstm, datasets: [restaurant], sweep: {lambda: [0, 0.1, 0.2, 0.5, 0.8]}, block: Content against style (λ)}
  - {name: cover, use: lstm, datasets: [restaurant], sweep: {coverage: [0, 0.3, 1, 3, 10]}, block: Coverage (η)}
  - {name: masking, use: lstm, datasets: [restaurant], sweep: {mask: [none, own, all]}, block: Value masking}
  - {name: search, use: lstm, datasets: [restaurant], sweep: {beam: [1, 5, 10]}, block: Beam width}
