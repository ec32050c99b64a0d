"""Prints what transformers makes of some texts, for the test that holds package pretrained to it.

Usage: expected.py MODEL < texts.json
"""

import json
import sys

import torch
import transformers

RUN = 12  # texts that also go through the network


def main() -> None:
    name, texts = sys.argv[1], json.load(sys.stdin)
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    kind = transformers.AutoConfig.from_pretrained(name).architectures[0]
    has_logits = kind.endswith(("ForSequenceClassification", "LMHeadModel"))
    model = (getattr(transformers, kind) if has_logits else transformers.AutoModel).from_pretrained(name).eval()
    outputs = []
    for first, second in zip(texts[:RUN], texts[1:], strict=False):
        with torch.no_grad():
            result = model(**tokenizer(first, second, return_tensors="pt"), output_hidden_states=True)
        logits = result.logits[0].reshape(-1, result.logits.shape[-1])[-1].tolist() if has_logits else None
        outputs.append({"states": result.hidden_states[-1][0].flatten().tolist(), "logits": logits})
    json.dump({"ids": tokenizer(texts)["input_ids"], "outputs": outputs}, sys.stdout)


main()
