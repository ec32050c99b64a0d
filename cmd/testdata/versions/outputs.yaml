# version 1 on amd64: 68c50e1a01b325d4
datasets: [sample-restaurant]
systems:
  - {use: outputs, with: {file: outputs.txt}}
