# version 1 on amd64: 6a3ca5f5f67343d1
datasets: [sample-restaurant]
systems:
  # It answers with the checksum of each line that it gets.
  - use: exec
    with:
      reference_record: true
      command: [sh, -c, 'read -r header; while read -r line; do echo "{\"sentence\": \"$(printf %s "$line" | cksum)\"}"; done']
