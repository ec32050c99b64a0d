name: template
datasets: [sample-restaurant]
metrics: [style_bleu, verbatim]
systems:
  - use: rule
  - name: template
    use: exec
    with:
      command: [python3, template.py]
      fit: true
      deterministic: true
      settings: {templates: 100}
