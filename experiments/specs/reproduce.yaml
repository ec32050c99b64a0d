name: reproduce
title: Table 2 of "Toward Controllable Text Content Manipulation"
datasets: [nba, restaurant]
seeds: [1, 2, 3]
published: table2
systems:
  - {use: rule, block: Reference baselines}
