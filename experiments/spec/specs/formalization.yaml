name: formalization
title: The poster "Unsupervised Controllable Text Formalization"
datasets: [formalization, simplification]
seeds: [1, 2, 3]
published: formalization
systems:
  - {use: copy, block: Reference rows}
  - {use: autoencoder, block: Reference rows}
  - {use: skyline, block: Reference rows, datasets: [simplification]}
  # Its default was chosen on dev. This row has the budget of with-predictor.
  - {name: skyline-long, use: skyline, with: {updates: 2500}, block: Reference rows, datasets: [simplification]}
  - {use: sampler, levels: [mid, high], block: No network}
  # The sampler as exploration runs it, which is what the networks learn from.
  - {name: bold-sampler, use: sampler, with: {trust: 0.0000001}, levels: [mid, high], block: No network}
  - {use: mueller, block: Latent revision}
  # The poster's design is ours without any of our additions.
  - {name: poster, use: with-predictor, with: {additions: []}, levels: [mid, high], block: The poster's design}
  - {name: poster-no-predictor, use: no-predictor, with: {additions: []}, levels: [mid, high], block: The poster's design, datasets: [formalization]}
  - {name: poster-one-shot, use: one-shot, with: {additions: []}, levels: [mid, high], block: The poster's design, datasets: [formalization]}
  - {use: with-predictor, levels: [mid, high], block: With our additions}
  - {use: no-predictor, levels: [mid, high], block: With our additions, datasets: [formalization]}
  - {use: one-shot, levels: [mid, high], block: With our additions, datasets: [formalization]}
claims:
  - says: The mid level is more formal than the input
    better: poster/mid
    than: copy
    metrics: [readability, flesch_kincaid]
  - says: With the predictor, the high level is more formal than the mid level
    better: poster/high
    than: poster/mid
    metrics: [readability, flesch_kincaid]
  - says: Without the predictor, the two levels come out the same
    same: true
    better: poster-no-predictor/high
    than: poster-no-predictor/mid
    metrics: readability
    margin: 0.015 # the poster's gap with the predictor
    datasets: [formalization]
  - says: The predictor helps at the mid level
    better: poster/mid
    than: poster-no-predictor/mid
    metrics: control_agreement
    margin: 5 # The poster gives no figure.
    datasets: [formalization]
  - says: The predictor helps at the high level
    better: poster/high
    than: poster-no-predictor/high
    metrics: [control_agreement, readability]
    margin: {control_agreement: 5}
    datasets: [formalization]
  - says: Exploring again helps at the high level
    better: poster/high
    than: poster-one-shot/high
    metrics: [control_agreement, readability]
    margin: {control_agreement: 5}
    datasets: [formalization]
  - says: The method is more formal than mueller
    better: [poster/mid, poster/high]
    than: mueller
    metrics: readability
  # The poster's relatedness cannot tell a synonym from another sentence.
  - says: The method keeps the meaning better than mueller
    better: [poster/mid, poster/high]
    than: mueller
    metrics: similarity
  - says: The method is more fluent than mueller
    better: [poster/mid, poster/high]
    than: mueller
    metrics: [lm_score, fluency]
    datasets: [formalization]
study: {rank: [copy, poster/mid, poster/high], datasets: formalization, instances: 80, raters: 3, seed: 1}
