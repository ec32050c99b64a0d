name: reproduce
title: Table 2 of "Toward Controllable Text Content Manipulation"
datasets: [nba, restaurant]
seeds: [1, 2, 3]
published: [table2, table3]
systems:
  - {use: attncopy, block: Reference baselines}
  - {use: rule, block: Reference baselines}
  - {use: mast, block: Style transfer}
  - {use: advst, block: Style transfer}
  - {use: lstm, block: LSTM}
  - {name: lstm+cover, use: lstm, with: {coverage: 1}, block: LSTM}
  - {use: transformer, block: Transformer}
  - {name: transformer+copy, use: transformer, with: {copy: true}, block: Transformer}
  - {name: transformer+copy+cover, use: transformer, with: {copy: true, coverage: 1}, block: Transformer}
  - {use: editor, block: Not from the paper}
  - {name: editor-curve, use: editor, sweep: {style: [1, 3, 8]}, block: Not from the paper}
# Section 6.3's human evaluation, which `ctrltext rate` runs.
study: {systems: [rule, advst, lstm, lstm+cover], ours: lstm+cover, instances: 80, raters: 3, seed: 1}
# Section 6.2's conclusions. Each dataset is judged on those of the metrics that it reports.
claims:
  - says: The proposed models beat the rule-based method on content
    better: [lstm+cover, transformer+copy+cover]
    than: rule
    metrics: [precision, recall, fidelity, residual]
  - says: The proposed models beat both style transfer methods on content
    better: [lstm+cover, transformer+copy+cover]
    than: [mast, advst]
    metrics: [precision, recall, fidelity, residual]
  - says: The proposed models keep more style than plain data-to-text
    better: [lstm+cover, transformer+copy+cover]
    than: attncopy
    metrics: style_bleu
  - says: Coverage raises the LSTM's content fidelity
    better: lstm+cover
    than: lstm
    metrics: [precision, recall, fidelity, residual]
  - says: Coverage raises the Transformer's content fidelity
    better: transformer+copy+cover
    than: transformer+copy
    metrics: [precision, recall, fidelity, residual]
  - says: Copying helps the Transformer state the record
    better: transformer+copy
    than: transformer
    metrics: [precision, recall, fidelity]
  - says: The LSTM beats the Transformer on content where sentences are short
    better: lstm+cover
    than: transformer+copy+cover
    metrics: [fidelity, residual]
    datasets: restaurant
