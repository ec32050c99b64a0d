# Table 2 at the paper's own size and settings (section 6.1).
extends: reproduce
name: paper
title: Table 2 with the paper's own settings
with:
  width: 384
  learning_rate: 0.001
  warmup: 0
  anneal: false
  clip: 15
  lambda: 0.2
  beam: 5
  max_length: 50
  # The paper pretrains "to convergence" and gives no budget. The authors' code takes
  # batches of 32 for at most 12 epochs, and an epoch is about 1,000 updates.
  batch: 32
  pretrain: 2000
  updates: 12000
  check_every: 500
  patience: 2
