# A short run for a processor. Without `settings` and `test_sample`, it suits a GPU.
datasets: [restaurant]
test_sample: 200
metrics:
  - fidelity
  - residual
  - style_bleu
  - perplexity
  - {name: bertscore, title: BERTScore, use: exec, with: {command: [python3, -m, ctrltext.serve, bertscore.py, BERTScore], files: [bertscore.py]}}
systems:
  - use: rule
  - name: t5-small
    use: exec
    with:
      command: [python3, -m, ctrltext.serve, t5.py, T5]
      files: [t5.py]
      fit: true
      dev: true
      timeout: 12h
      settings: {updates: 200, batch: 8, checkpoints: 2}
