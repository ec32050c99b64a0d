name: reproduce
title: Table 2 of "Toward Controllable Text Content Manipulation"
datasets: [nba, restaurant]
seeds: [1, 2, 3]
published: table2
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
