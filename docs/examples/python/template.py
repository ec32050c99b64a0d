"""A template filler, as an example of `use: exec`. It needs only Python 3.

Fitting turns training sentences into templates. Generating fills the template that
has a slot for the most of the record, and then the most words of the reference.
"""

import json
import sys
from collections import Counter, defaultdict
from pathlib import Path


def slots(record):
    """Maps slots such as <PLAYER-PTS#1> to the record's values."""
    seen, filled = Counter(), {}
    for fact in record:
        seen[fact["type"]] += 1
        filled[f"<{fact['type']}#{seen[fact['type']]}>"] = fact["value"]
    return filled


def fit(examples, limit):
    """Groups templates by their slots, keeping at most `limit` in each group."""
    groups = defaultdict(list)
    for example in examples:
        values, words = slots(example["record"]), example["sentence"].split()
        slot_of = {value: slot for slot, value in values.items()}
        template = [slot_of.get(word, word) for word in words]
        group = groups[" ".join(sorted(values))]
        # A fact that is paraphrased has no slot, and would be left stale.
        if set(values) <= set(template) and template not in group and len(group) < limit:
            group.append(template)
    return [(key.split(), group) for key, group in groups.items() if group]


def generate(groups, question):
    values, reference = slots(question["record"]), set(question["reference"].split())
    fillable = [(names, group) for names, group in groups if all(name in values for name in names)]
    _, templates = max(fillable, key=lambda g: len(g[0]), default=([], [list(values)]))
    best = max(templates, key=lambda t: len(reference.intersection(t)) / len(reference.union(t)))
    return " ".join(values.get(word, word) for word in best)


def main():
    header, *lines = map(json.loads, sys.stdin.buffer)
    if header["protocol"] != 1:
        sys.exit(f"expected protocol 1, got {header['protocol']}")
    model = Path(header["dir"]) / "templates.json"
    if header["step"] == "fit":
        groups = fit(lines, header["settings"].get("templates", 100))
        model.write_text(json.dumps(groups))
        print(f"kept templates for {len(groups)} sets of slots", file=sys.stderr)
    else:
        groups = json.loads(model.read_text())
        for question in lines:
            print(json.dumps({"sentence": generate(groups, question)}))


if __name__ == "__main__":
    main()
