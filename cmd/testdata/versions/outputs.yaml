datasets: [sample-restaurant]
systems:
  - {use: outputs, with: {file: outputs.txt}}
