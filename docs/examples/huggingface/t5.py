"""Fine-tunes T5 to write a training sentence from its record and a reference. It needs torch and transformers."""

import random

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from ctrltext import Instance, Run


def source(x: Instance) -> str:
    facts = "; ".join(f"{fact.type}: {fact.value}" for fact in x.record)
    return f"facts: {facts} style: {x.reference}"


class T5:
    def __init__(self, model="google-t5/t5-small", updates=2000, batch=16, rate=5e-4, checkpoints=4):
        self.updates, self.batch, self.rate, self.every = updates, batch, rate, max(updates // checkpoints, 1)
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.tokenizer = AutoTokenizer.from_pretrained(model)
        self.model = AutoModelForSeq2SeqLM.from_pretrained(model).to(self.device)

    def encode(self, texts: list[str]):
        return self.tokenizer(texts, padding=True, truncation=True, return_tensors="pt").to(self.device)

    def fit(self, train: list[Instance], run: Run):
        optimiser = torch.optim.AdamW(self.model.parameters(), lr=self.rate)
        for update in range(1, self.updates + 1):
            batch = random.choices(train, k=self.batch)
            labels = self.encode([x.answers[0] for x in batch]).input_ids
            labels[labels == self.tokenizer.pad_token_id] = -100  # The loss skips these.
            self.model.train()
            self.model(**self.encode([source(x) for x in batch]), labels=labels).loss.backward()
            optimiser.step()
            optimiser.zero_grad()
            run.progress(update / self.updates)
            is_checkpoint = update % self.every == 0 or update == self.updates
            if is_checkpoint and run.is_best(update, self.generate_all(run.dev)):
                torch.save(self.model.state_dict(), run.dir / "best.pt")

    def load(self, run: Run):
        self.model.load_state_dict(torch.load(run.dir / "best.pt", map_location=self.device))

    def generate_all(self, inputs: list[Instance]):
        self.model.eval()
        for start in range(0, len(inputs), 50):
            written = self.model.generate(
                **self.encode([source(x) for x in inputs[start : start + 50]]), max_new_tokens=64
            )
            yield from self.tokenizer.batch_decode(written, skip_special_tokens=True)
