# version 1 on amd64: d9a0b0050dc57ee6 baa27a15b76818fd 96f7a29ac774b2c0 c309765f276b49e9
# The test gives it a server that answers with the checksum of what it gets.
datasets: [sample-restaurant, sample-simplification]
with: {model: mock}
systems:
  - {use: chat, sweep: {shots: [0, 2]}}
