extends: formalization
name: formalization-sample
title: Formalization on generated data
datasets: [sample-formalization, sample-simplification]
published: none
study: {rank: [copy, sampler/mid, sampler/high], datasets: sample-formalization, instances: 20, raters: 3, seed: 1}
