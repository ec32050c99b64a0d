# Table 2 of "Toward Controllable Text Content Manipulation": means over three runs.
#
# The authors' NBA scorer writes each mask as five tokens, so their BLEU there
# belongs beside style_bleu_released.
nba:
  attncopy:
    precision: {mean: 81.62, sd: 3.25}
    recall: {mean: 75.65, sd: 7.42}
    style_bleu_released: {mean: 45.5, sd: 0.71}
  rule:
    precision: {mean: 56.69}
    recall: {mean: 71.34}
    style_bleu_released: {mean: 100}
  mast:
    precision: {mean: 23.06, sd: 3.90}
    recall: {mean: 27.37, sd: 3.88}
    style_bleu_released: {mean: 95.43, sd: 2.71}
  advst:
    precision: {mean: 67.37, sd: 0.66}
    recall: {mean: 66.79, sd: 1.43}
    style_bleu_released: {mean: 64.67, sd: 4.81}
  lstm:
    precision: {mean: 68.74, sd: 3.07}
    recall: {mean: 69.35, sd: 3.30}
    style_bleu_released: {mean: 79.88, sd: 2.44}
  lstm+cover:
    precision: {mean: 69.54, sd: 1.16}
    recall: {mean: 73.27, sd: 1.18}
    style_bleu_released: {mean: 80.66, sd: 1.89}
  transformer:
    precision: {mean: 62.58, sd: 2.88}
    recall: {mean: 70.22, sd: 3.58}
    style_bleu_released: {mean: 81.75, sd: 2.32}
  transformer+copy:
    precision: {mean: 65.76, sd: 2.45}
    recall: {mean: 73.61, sd: 0.08}
    style_bleu_released: {mean: 81.10, sd: 2.87}
  transformer+copy+cover:
    precision: {mean: 67.74, sd: 0.79}
    recall: {mean: 74.35, sd: 1.22}
    style_bleu_released: {mean: 81.97, sd: 2.87}
restaurant:
  attncopy:
    fidelity: {mean: 78.88, sd: 2.08}
    residual: {mean: 0.29, sd: 0.06}
    style_bleu: {mean: 13.95, sd: 0.52}
  rule:
    fidelity: {mean: 61.23}
    residual: {mean: 33.8}
    style_bleu: {mean: 100}
  mast:
    fidelity: {mean: 36.28, sd: 0.25}
    residual: {mean: 62.94, sd: 0.16}
    style_bleu: {mean: 91.76, sd: 0.28}
  advst:
    fidelity: {mean: 51.64, sd: 4.45}
    residual: {mean: 34.23, sd: 4.44}
    style_bleu: {mean: 76.02, sd: 5.27}
  lstm:
    fidelity: {mean: 60.83, sd: 1.29}
    residual: {mean: 18.55, sd: 1.10}
    style_bleu: {mean: 78.91, sd: 1.05}
  lstm+cover:
    fidelity: {mean: 65.02, sd: 4.16}
    residual: {mean: 17.47, sd: 0.70}
    style_bleu: {mean: 82.92, sd: 3.18}
  transformer:
    fidelity: {mean: 60.03, sd: 2.16}
    residual: {mean: 25.35, sd: 2.69}
    style_bleu: {mean: 77.81, sd: 3.83}
  transformer+copy:
    fidelity: {mean: 61.96, sd: 0.23}
    residual: {mean: 25.31, sd: 1.17}
    style_bleu: {mean: 79.15, sd: 1.49}
  transformer+copy+cover:
    fidelity: {mean: 61.84, sd: 1.31}
    residual: {mean: 21.86, sd: 2.73}
    style_bleu: {mean: 80.29, sd: 0.35}
caveats:
  - topic: Scale
    text: >-
      The authors' networks are 384 wide and train for up to 12 epochs. The reproduce spec trains
      smaller ones for fewer updates, to fit a CPU.
  - topic: Judges
    text: >-
      The authors' trained judges cannot be had, so ours are trained anew and content scores compare
      only loosely. The paper gives 81% precision and 86% recall for its extractor, and 94% accuracy
      for its classifier.
  - topic: Style transfer baselines
    text: >-
      As the paper describes them, MAST and AdvST learn only to repeat the reference. By default ours
      reconstruct from noisy sentences, which makes them read the record at some cost in style.
  - topic: The NBA mask
    dataset: nba
    text: >-
      The authors' scorer writes each mask as five tokens, which inflates BLEU. Their figures therefore
      stand beside Style BLEU (released), which does the same, and not beside Style BLEU.
  - topic: Restaurant references
    dataset: restaurant
    text: >-
      The release has most test answers among its training references. We replace those references,
      so our systems have not trained on them.
