name: formalization
title: The poster "Unsupervised Controllable Text Formalization"
datasets: [formalization, simplification]
seeds: [1, 2, 3]
published: formalization
systems:
  - {use: copy, block: Reference rows}
  - {use: sampler, levels: [mid, high], block: No network}
claims:
  - says: The mid level is more formal than the input
    better: sampler/mid
    than: copy
    metrics: readability
study: {rank: [copy, sampler/mid, sampler/high], datasets: formalization, instances: 80, raters: 3, seed: 1}
