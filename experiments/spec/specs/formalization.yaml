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
  - {use: with-predictor, levels: [mid, high], block: Controllable}
  - {use: no-predictor, levels: [mid, high], block: Controllable, datasets: [formalization]}
  - {use: one-shot, levels: [mid, high], block: Controllable, datasets: [formalization]}
claims:
  - says: The mid level is more formal than the input
    better: with-predictor/mid
    than: copy
    metrics: [readability, flesch_kincaid]
  - says: The high level is more formal than the mid level
    better: with-predictor/high
    than: with-predictor/mid
    metrics: [readability, flesch_kincaid]
  - says: The predictor helps at the mid level
    better: with-predictor/mid
    than: no-predictor/mid
    metrics: control_agreement
    datasets: [formalization]
  - says: The predictor helps at the high level
    better: with-predictor/high
    than: no-predictor/high
    metrics: [control_agreement, readability]
    datasets: [formalization]
  - says: Exploring again helps at the high level
    better: with-predictor/high
    than: one-shot/high
    metrics: [control_agreement, readability]
    datasets: [formalization]
  - says: The method is more formal than mueller
    better: [with-predictor/mid, with-predictor/high]
    than: mueller
    metrics: readability
  - says: The method keeps the meaning better than mueller
    better: [with-predictor/mid, with-predictor/high]
    than: mueller
    metrics: [relatedness, bleu]
  - says: The method is more fluent than mueller
    better: [with-predictor/mid, with-predictor/high]
    than: mueller
    metrics: [lm_score, heldout_perplexity]
    datasets: [formalization]
study: {rank: [copy, with-predictor/mid, with-predictor/high], datasets: formalization, instances: 80, raters: 3, seed: 1}
