// The example browser.
{
  const pageSize = 4;
  const section = document.getElementById("examples");
  const fields = section.querySelector("form").elements;
  const list = section.querySelector(".examples");
  const more = section.querySelector(".more");
  let waiting = []; // a function for each card that is not shown yet

  function hasError(output, kind) {
    if (kind === "any") return errorKinds.some(kind => output.facts[kind]);
    if (kind === "none") return !hasError(output, "any");
    return kind in output.facts;
  }

  // matching returns the systems whose outputs for an example pass the filters.
  function matching(example) {
    const [system, kind] = [Number(fields.system.value), fields.kind.value];
    const words = fields.search.value.toLowerCase().split(/[\s_]+/).filter(Boolean);
    const given = `${example.record.flat().join(" ")} ${example.reference}`;
    const hasWords = output => words.every(word => `${given} ${output.text}`.toLowerCase().includes(word));
    return example.outputs.flatMap((output, i) =>
      output && (system < 0 || system === i) && (!kind || hasError(output, kind)) && hasWords(output) ? [i] : []);
  }

  function showMore() {
    list.append(...waiting.splice(0, pageSize).map(card => card()));
    more.hidden = waiting.length === 0;
  }

  more.addEventListener("click", showMore);
  control(section, table => {
    offer(fields.system, ["All systems", ...table.systems.map(system => system.name)], {first: -1});
    const rewrites = isRewrite(table);
    for (const part of section.querySelectorAll(".of-records")) part.hidden = rewrites;
    for (const part of section.querySelectorAll(".of-rewrites")) part.hidden = !rewrites;
    if (rewrites) fields.kind.value = "";
  }, table => {
    // The random examples come first, since the others would give a skewed impression.
    waiting = table.examples.toSorted((a, b) => b.random - a.random).flatMap(example => {
      const systems = matching(example);
      return systems.length ? [() => exampleCard(table, example, systems)] : [];
    });
    section.querySelector("[role=status]").textContent = `${waiting.length} of this page's ${table.examples.length} examples match; ` +
      `the test split has ${table.testSize}. Outputs are from each system's first seed.`;
    list.replaceChildren();
    showMore();
  });
}
