// The example browser, and the example on the first screen.
{
  const pageSize = 4;
  const section = document.getElementById("examples");
  const fields = section.querySelector("form").elements;
  const more = section.querySelector(".more");

  const hasKind = (errors, kind) => kind in errors || kind === "any" && errorKinds.some(kind => kind in errors);
  const passes = ({errors}, kind) => !kind || errors && (kind === "none" ? !hasKind(errors, "any") : hasKind(errors, kind));

  // matching returns the systems to show for an example, if it passes the filters. The other system is -1 if there is none.
  function matching(example, systems, other, kind, patterns) {
    const plain = stretches => stretches.map(textOf).join("");
    const beside = example.outputs[other];
    if (other >= 0 && (!beside || kind && (!beside.errors || passes(beside, kind)))) return [];
    const values = [...example.record, ...example.referenceRecord].flatMap(([, value, entity]) => [value, entity]);
    const given = [...values, plain(example.reference), plain(beside?.text ?? [])].join("\n");
    const rest = patterns.filter(pattern => folded(example.id).match(pattern)?.[0] !== example.id && !hasAll(given, [pattern]));
    const found = systems.filter(i => i !== other && example.outputs[i] && passes(example.outputs[i], kind) && hasAll(plain(example.outputs[i].text), rest));
    return found.length && beside ? [...found, other] : found;
  }

  control(section, table => {
    const names = table.systems.map(({name}) => [name, name]);
    offer(fields.system, [["", "All systems"], ...names]);
    offer(fields.other, [["", "No other system"], ...names]);
    showKey(section, table);
    fields.kind.disabled = fields.kind.parentElement.hidden = isRewrite(table) || !Object.values(table.examples[table.drawn[0]].outputs).some(output => output.errors);
  }, (table, choices) => {
    const [system, other] = ["system", "other"].map(field => table.systems.findIndex(({name}) => name === choices.get(field)));
    const [kind, patterns] = [choices.get("kind"), patternsOf(choices.get("search"))];
    const systems = system < 0 ? [...table.systems.keys()] : [system];
    const found = table.drawn.map(at => [at, matching(table.examples[at], systems, other, kind, patterns)]).filter(([, shown]) => shown.length);
    const waiting = [system, other].map(i => table.systems[i]).find(chosen => chosen && !chosen.shown);
    fields.other.previousElementSibling.textContent = kind ? "But not in" : "Beside";
    section.querySelector("[role=status]").textContent = waiting ? `${waiting.name} has no fully scored run to show.` :
      !table.systems.some(({shown}) => shown) ? "No system has a fully scored run to show." :
      `${found.length} of ${table.drawn.length} examples match. ` +
      (table.drawn.length < table.testSize ? `The page holds that many of the ${table.testSize} test instances, drawn at random. ` : "") +
      "Outputs are from each system's first fully scored seed.";
    const shown = Number(choices.get("shown")) || pageSize;
    section.querySelector(".examples").replaceChildren(...found.slice(0, shown).map(([at, systems]) => exampleCard(table, at, systems, {patterns})));
    more.hidden = shown >= found.length;
  });

  // Any other choice starts the list anew.
  fields.shown.form.addEventListener("input", ({target}) => target === fields.shown || (fields.shown.value = ""), {capture: true});
  more.addEventListener("click", () => {
    fields.shown.value = (Number(fields.shown.value) || pageSize) + pageSize;
    fields.shown.dispatchEvent(new Event("input", {bubbles: true}));
  });

  // The first screen has room for a short one, which is chosen by its input alone.
  const [table] = tables;
  const place = document.getElementById("first-example");
  const system = table.systems.findIndex(({name}) => name === place.dataset.system);
  const length = at => Math.abs(table.examples[at].reference.map(textOf).join("").length - 80);
  const [at] = table.drawn.slice(0, 20).sort((a, b) => length(a) - length(b));
  place.prepend(exampleCard(table, at, system < 0 ? [] : [system], {brief: true}));
  showKey(place, table);
}
