# One setting at a time, of the paper's best model and of its style transfer baselines.
# Rows that equal another, here or in reproduce, are trained once.
name: ablations
title: Ablations of the LSTM with coverage, MAST and AdvST
datasets: [restaurant, restaurant-leaky, nba]
seeds: [1, 2, 3]
with: {coverage: 1}
systems:
  - {name: lstm+cover, use: lstm, block: The full model}
  - {name: balance, use: lstm, datasets: [restaurant], sweep: {lambda: [0, 0.1, 0.2, 0.5, 0.8]}, block: Content against style (λ)}
  - {name: cover, use: lstm, datasets: [restaurant], sweep: {coverage: [0, 0.3, 1, 3, 10]}, block: Coverage (η)}
  - {name: masking, use: lstm, datasets: [restaurant], sweep: {mask: [none, own, all]}, block: Value masking}
  - {name: search, use: lstm, datasets: [restaurant], sweep: {beam: [1, 5, 10]}, block: Beam width}
  # An NBA record lists its tuples in the order of the human answer.
  - {name: shuffled, use: lstm, datasets: [nba], with: {shuffle_tuples: true}, block: Order of the tuples}
  # The paper has no noise, and reproduce has 0.7.
  - {use: mast, datasets: [restaurant], sweep: {noise: [0, 0.7]}, block: Noise in style transfer}
  - {use: advst, datasets: [restaurant], sweep: {noise: [0, 0.7]}, block: Noise in style transfer}
