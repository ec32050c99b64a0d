# The systems of formalization, made tiny, on generated data. It needs no network.
name: formalization-sample
title: A quick run of formalization on generated data
datasets: [sample-simplification]
seeds: [1, 2]
with: {embedding: 24, width: 32, batch: 16, learning_rate: 0.01, warmup: 10, pretrain: 150, updates: 600, check_every: 150, predictor_updates: 150}
systems:
  - {use: copy, block: Reference rows}
  - {use: autoencoder, block: Reference rows}
  - {use: skyline, block: Reference rows}
  - {use: sampler, block: No network}
  - {use: mueller, with: {latent: 16, radius: 4}, block: Latent revision}
  - {use: with-predictor, block: Controllable}
  - {use: no-predictor, block: Controllable}
  - {use: one-shot, block: Controllable}
claims:
  - {says: The mid level is more formal than the input, better: with-predictor/mid, than: copy, metrics: readability}
  - {says: The high level is more formal than the mid level, better: with-predictor/high, than: with-predictor/mid, metrics: readability}
study: {rank: [copy, with-predictor/mid, with-predictor/high], instances: 20, raters: 3, seed: 1}
