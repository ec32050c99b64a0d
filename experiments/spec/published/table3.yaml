# Table 3 of "Toward Controllable Text Content Manipulation": three raters on 80 test
# instances. Grades are from 1 to 5, and the shares of pairs are percentages.
nba:
  rule: {content_grade: {mean: 2.79}, style_grade: {mean: 5.00}, fluency_grade: {mean: 4.96}}
  advst: {content_grade: {mean: 2.88}, style_grade: {mean: 4.00}, fluency_grade: {mean: 4.09}}
  lstm: {content_grade: {mean: 3.43}, style_grade: {mean: 4.13}, fluency_grade: {mean: 4.59}}
  lstm+cover: {content_grade: {mean: 3.88}, style_grade: {mean: 4.53}, fluency_grade: {mean: 4.45}}
  lstm+cover against rule: {better: {mean: 67.5}, same: {mean: 17.5}, worse: {mean: 15.0}}
  lstm+cover against advst: {better: {mean: 68.8}, same: {mean: 17.5}, worse: {mean: 13.8}}
  lstm+cover against lstm: {better: {mean: 51.3}, same: {mean: 32.5}, worse: {mean: 16.3}}
restaurant:
  rule: {content_grade: {mean: 3.36}, style_grade: {mean: 5.00}, fluency_grade: {mean: 4.70}}
  advst: {content_grade: {mean: 3.56}, style_grade: {mean: 4.24}, fluency_grade: {mean: 4.02}}
  lstm: {content_grade: {mean: 3.91}, style_grade: {mean: 4.38}, fluency_grade: {mean: 4.48}}
  lstm+cover: {content_grade: {mean: 4.08}, style_grade: {mean: 4.73}, fluency_grade: {mean: 4.34}}
  lstm+cover against rule: {better: {mean: 64.1}, same: {mean: 18.6}, worse: {mean: 17.3}}
  lstm+cover against advst: {better: {mean: 70.4}, same: {mean: 14.3}, worse: {mean: 15.2}}
  lstm+cover against lstm: {better: {mean: 52.0}, same: {mean: 26.7}, worse: {mean: 21.3}}
