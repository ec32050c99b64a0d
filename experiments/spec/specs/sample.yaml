# Every system of Table 2, made tiny, on generated data. It needs no network.
extends: reproduce
name: sample
title: A quick run on generated data
datasets: [sample-basketball, sample-restaurant]
published: none
with: {width: 48, blocks: 2, heads: 3, batch: 16, learning_rate: 0.008, warmup: 20, pretrain: 400, updates: 600, check_every: 50,
  hidden: 48, steps: 600, hypotheses: 8}
