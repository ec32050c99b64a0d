# version 3 on amd64: 46e7e5d82906b3e3 425c0e747c4ed3ac
datasets: [sample-basketball, sample-restaurant]
systems:
  - {use: editor, with: {style: 3, hidden: 32, steps: 100, hypotheses: 2}}
