# version 1 on amd64: 1630825e37625bd7 e551303400065cc4
datasets: [sample-basketball, sample-restaurant]
systems:
  - {use: editor, with: {style: 3, hidden: 32, steps: 100, hypotheses: 2}}
