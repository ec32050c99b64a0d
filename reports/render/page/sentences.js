// Examples in the manner of the paper's Table 4. A fact is [type, value, entity], and a stretch "paint:text".

const errorKinds = ["wrong", "stale", "missing"];
const isRewrite = table => table.task === "rewrite";
const textOf = stretch => stretch.slice(stretch.indexOf(":") + 1);

function painted(stretches, patterns) {
  if (stretches.length === 0) return el("em", "empty");
  return withHits(stretches.map(textOf), patterns).flatMap((nodes, i) => {
    const [paint] = stretches[i].split(":", 1);
    return paint ? el(`span.${paint}`, nodes) : nodes;
  });
}

const hasSeveral = facts => new Set(facts.map(([, , entity]) => entity)).size > 1;

function recordOf(facts, patterns) {
  const hits = text => withHits([text], patterns)[0];
  return el("span.record", facts.map(([type, value, entity]) =>
    el("span", el("small", type), hits(value), hasSeveral(facts) && entity !== value && el("small", hits(entity)))));
}

function errorList(errors = {}, record) {
  const items = errorKinds.flatMap(kind => (errors[kind] ?? []).map(([type, value, entity]) =>
    el(`span.error.${kind}`, `${kind} ${type}: ${value}`, hasSeveral(record) && entity && entity !== value && ` (${entity})`)));
  return items.length > 0 && el("span.errors", items.flatMap(item => [" ", item]));
}

// exampleCard shows the outputs of some systems. It may put a remark under each, and mark what some patterns find.
function exampleCard(table, position, systems, {remarks = [], patterns = [], brief = false} = {}) {
  const example = table.examples[position];
  const line = (label, ...content) => [el("dt", label), el("dd", ...content)];
  const reference = painted(example.reference, patterns);
  const given = isRewrite(table) ? [...line("Input", reference), ...example.level ? line("Level asked for", example.level) : []] : [
    ...line("Facts x", recordOf(example.record, patterns)),
    ...line("Reference y′", reference),
    ...brief ? [] : line("Its own facts x′", el("span.former", recordOf(example.referenceRecord, patterns))),
  ];
  const outputs = systems.flatMap((i, n) => {
    const {name, about, shown} = table.systems[i];
    const {text, errors} = example.outputs[i];
    return [
      el("dt", hinted(name, `${about} The output is from ${shown}.`), remarks[n] && el("small", remarks[n])),
      el("dd.output", painted(text, patterns), errorList(errors, example.record)),
    ];
  });
  return el("article.example",
    el("p.eyebrow", brief && `${table.title} · `, `Test line ${position + 1} · id `, withHits([example.id], patterns)[0]),
    el("dl.given", given), el("dl", outputs));
}

// showKey leaves in a part of the page what concerns a table's task.
function showKey(part, table) {
  for (const key of part.querySelectorAll("[data-task]")) key.hidden = key.dataset.task !== table.task;
}
