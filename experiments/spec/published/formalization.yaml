# The poster "Unsupervised Controllable Text Formalization". It gives no spread.
#
# It states the readability of the inputs, which belongs beside copy.
formalization:
  copy: {readability: {mean: 0.54}}
  poster/mid: {readability: {mean: 0.568}, relatedness: {mean: 0.72}, lm_score: {mean: 0.34}}
  poster/high: {readability: {mean: 0.583}, relatedness: {mean: 0.74}, lm_score: {mean: 0.34}}
  poster-no-predictor/mid: {readability: {mean: 0.538}, relatedness: {mean: 0.77}, lm_score: {mean: 0.32}}
  poster-no-predictor/high: {readability: {mean: 0.538}, relatedness: {mean: 0.77}, lm_score: {mean: 0.32}}
  poster-one-shot/mid: {readability: {mean: 0.554}, relatedness: {mean: 0.78}, lm_score: {mean: 0.30}}
  poster-one-shot/high: {readability: {mean: 0.554}, relatedness: {mean: 0.78}, lm_score: {mean: 0.30}}
  mueller: {readability: {mean: 0.33}, relatedness: {mean: 0.05}, lm_score: {mean: 0.16}}
  study: {agreement: {mean: 80.2}}
simplification:
  copy: {readability: {mean: 0.50}}
  mueller: {bleu: {mean: 5.09}, relatedness: {mean: 0.41}, readability: {mean: 0.38}}
  skyline: {bleu: {mean: 38.37}, relatedness: {mean: 0.17}, readability: {mean: 0.71}}
  poster/mid: {bleu: {mean: 21.81}, relatedness: {mean: 0.58}, readability: {mean: 0.52}}
  poster/high: {bleu: {mean: 21.14}, relatedness: {mean: 0.57}, readability: {mean: 0.74}}
caveats:
  - topic: Trained on the scores
    text: >-
      The sampler and the controllable networks are made to raise readability, relatedness and LM score, and
      mueller to raise readability, so those scores flatter them. Held-out perplexity comes from text that no
      system has seen.
  - topic: Readability
    text: >-
      The poster names Flesch–Kincaid, but its code computes characters ÷ words ÷ 10. Readability is that measure,
      and it decides the levels. Both are higher for text that is harder to read.
  - topic: Scorers
    text: >-
      The authors' word vectors and language model cannot be had. Ours learn from about two million words, so
      relatedness and LM score compare with the poster's only loosely. Relatedness is high both for a copy and for
      an output that changes most words, so read it beside BLEU to the input.
  - topic: Networks
    text: >-
      By default the networks are much smaller than the authors'. Where the poster is silent, as on how often
      to explore and on what a sample may replace, the rows of its design follow its authors' code or our own choice.
  - topic: Training data
    dataset: simplification
    text: >-
      The original training split cannot be had, so all networks learn from the released dev pairs, which have only
      2,000 distinct complex sentences.
