// Examples in the manner of the paper's Table 4. A fact is [type, value, entity].

const errorKinds = ["wrong", "stale", "missing"];

const folded = token => token.trim().toLowerCase().replaceAll(/(?<=\S)[\s-]+/g, " ").replaceAll("’", "'");
const valuesOf = facts => new Set(facts?.map(([, value]) => folded(value)));

// tokensOf cuts ordinary text into values, words and marks, each with any space before it.
function tokensOf(text, facts = []) {
  const parts = text.match(/\s*(?:(?<![\p{L}\p{N}])-(?=\d))?(?:[\p{L}\p{N}\p{M}]+(?:[.,:]\d+)*|\S)/gu) ?? [];
  const values = valuesOf(facts);
  const tokens = [];
  for (let start = 0, end; start < parts.length; start = end) {
    const isValue = end => !/^\s*-$/.test(parts[end - 1]) && values.has(folded(parts.slice(start, end).join("")));
    for (end = Math.min(start + 16, parts.length); end > start + 1 && !isValue(end);) end--;
    tokens.push(parts.slice(start, end).join(""));
  }
  return tokens;
}

// keptTokens returns the positions in output of its longest subsequence in common
// with the reference.
function keptTokens(output, reference) {
  const [a, b] = [output, reference].map(tokens => tokens.map(folded));
  const longest = Array.from({length: a.length + 1}, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      longest[i][j] = a[i] === b[j] ? longest[i + 1][j + 1] + 1 : Math.max(longest[i + 1][j], longest[i][j + 1]);
    }
  }
  const kept = new Set();
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    if (a[i] === b[j]) {
      kept.add(i++);
      j++;
    } else if (longest[i + 1][j] >= longest[i][j + 1]) {
      i++;
    } else {
      j++;
    }
  }
  return kept;
}

// marked wraps each stretch of tokens that kindOf gives the same kind.
function marked(tokens, kindOf) {
  const stretches = [];
  tokens.forEach((token, i) => {
    const kind = kindOf(token, i);
    if (i > 0 && stretches.at(-1).kind === kind) stretches.at(-1).text += token;
    else stretches.push({kind, text: token});
  });
  return stretches.flatMap(({kind, text}) => kind ? [text.match(/^\s*/)[0], el(`span.${kind}`, text.trim())] : text).concat(" ");
}

const isRewrite = table => table.task === "rewrite";

function markedRewrite(output, example) {
  const tokens = tokensOf(output.text);
  const kept = keptTokens(tokens, tokensOf(example.reference));
  return marked(tokens, (_, i) => kept.has(i) ? "" : "changed");
}

// Findings name values and not places, so every token with such a value is marked.
function markedOutput(output, example) {
  const facts = [...example.record, ...example.referenceRecord, ...Object.values(output.facts).flat()];
  const tokens = tokensOf(output.text, facts);
  const kept = keptTokens(tokens, tokensOf(example.reference, facts));
  const found = ["wrong", "stale", "stated"].map(kind => ({kind, values: valuesOf(output.facts[kind])}));
  const kindOf = (token, i) => found.find(({values}) => values.has(folded(token)))?.kind ?? (kept.has(i) ? "kept" : "");
  return marked(tokens, kindOf);
}

function errorList(output) {
  const items = errorKinds.flatMap(kind => (output.facts[kind] ?? []).map(([type, value]) =>
    el(`span.error.${kind}`, kind === "missing" ? `${type} ${value}` : `${kind} ${type} ${value}`)));
  return items.length > 0 && el("span.errors", items.flatMap(item => [item, " "]));
}

function recordOf(facts) {
  const several = new Set(facts.map(([, , entity]) => entity)).size > 1;
  return el("span.record", facts.map(([type, value, entity]) =>
    el("span", el("small", type), value, several && entity !== value && el("small", entity))));
}

// exampleCard shows the outputs of some systems, with their scores in a column if one is given.
function exampleCard(table, example, systems, column) {
  const line = (label, ...content) => [el("dt", label), el("dd", ...content)];
  const old = valuesOf(example.referenceRecord);
  const outputs = systems.flatMap(i => {
    const output = example.outputs[i];
    const score = column !== undefined && el("small", `${table.columns[column].title} ${output.scores[column].toFixed(table.decimals[column])}`);
    const mark = isRewrite(table) ? markedRewrite : markedOutput;
    const [label, text] = line([table.systems[i].name, score], output.text ? mark(output, example) : el("em", "empty"), errorList(output));
    label.title = table.systems[i].shown;
    text.className = "output";
    return [label, text];
  });
  return el("article.example",
    el("p.eyebrow", `Test line ${example.line}`, !example.random && " · picked because systems differ on it"),
    el("dl.given", isRewrite(table) ? line("Input", example.reference) : [
      ...line("Content x", recordOf(example.record)),
      ...line("Reference y′", marked(tokensOf(example.reference, example.referenceRecord), token => old.has(folded(token)) ? "old" : "")),
    ]),
    el("dl", outputs));
}
