# version 1 on amd64: d22ea8528529fa02
datasets: [sample-restaurant]
systems:
  # It answers with the checksum of each line that it gets.
  - use: exec
    with:
      reference_record: true
      command: [sh, -c, 'read -r header; while read -r line; do echo "{\"sentence\": \"$(printf %s "$line" | cksum)\"}"; done']
