# The authors' sizes. They state no budget, so this one is ours.
extends: formalization
name: formalization-paper
title: Formalization at the authors' sizes
with: {embedding: 300, width: 500, layers: 2, max_length: 17, predictor_width: 200, samples: 100, learning_rate: 0.001, updates: 6000, pretrain: 1000, check_every: 250}
