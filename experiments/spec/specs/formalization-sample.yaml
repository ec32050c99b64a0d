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
  - {name: poster, use: with-predictor, with: {additions: []}, block: The poster's design}
  - {name: poster-no-predictor, use: no-predictor, with: {additions: []}, block: The poster's design}
  - {name: poster-one-shot, use: one-shot, with: {additions: []}, block: The poster's design}
  - {use: with-predictor, block: With our additions}
  - {use: no-predictor, block: With our additions}
  - {use: one-shot, block: With our additions}
claims:
  - {says: The mid level is more formal than the input, better: poster/mid, than: copy, metrics: readability}
  - {says: The high level is more formal than the mid level, better: poster/high, than: poster/mid, metrics: readability}
  - says: Without the predictor, the two levels come out the same
    same: true
    better: poster-no-predictor/high
    than: poster-no-predictor/mid
    metrics: readability
    margin: 0.015
study: {rank: [copy, poster/mid, poster/high], instances: 20, raters: 3, seed: 1}
