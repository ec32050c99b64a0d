"""BERTScore's F1 (Zhang et al., 2020), with no idf weights and no rescaling. It needs torch and transformers."""

import torch
from transformers import AutoModel, AutoTokenizer

from ctrltext import Instance


class BERTScore:
    """Compares an output with its closest human answer, or with its input if there is none."""

    def __init__(self, model="distilbert/distilbert-base-uncased", layer=5):
        self.tokenizer, self.model, self.layer = (
            AutoTokenizer.from_pretrained(model),
            AutoModel.from_pretrained(model),
            layer,
        )

    @torch.inference_mode()
    def embed(self, text: str) -> torch.Tensor:
        tokens = self.tokenizer(text, truncation=True, return_tensors="pt")
        states = self.model(**tokens, output_hidden_states=True).hidden_states[self.layer][0]
        return torch.nn.functional.normalize(states, dim=-1)

    def score(self, x: Instance, output: str) -> float:
        written = self.embed(output)
        if len(written) <= 2:  # It has only the marks of its start and end.
            return 0
        return max(f1(written @ self.embed(answer).T) for answer in x.answers or [x.reference])


def f1(cosines: torch.Tensor) -> float:
    # The marks of the start and end can be matched, and are not counted.
    precision, recall = cosines.amax(1)[1:-1].mean(), cosines.amax(0)[1:-1].mean()
    return float(200 * precision * recall / (precision + recall))
