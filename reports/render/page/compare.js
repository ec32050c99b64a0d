// The picker: any two systems' settings, scores and sentences.
{
  const gapsShown = 3;
  const section = document.getElementById("compare");
  const fields = section.querySelector("form").elements;

  // changesOf turns the stored changes round if they run from b to a.
  const changesOf = (table, a, b) => a < b ? table.changes[b][a] :
    table.changes[a][b].map(c => ({...c, change: -c.change, low: -c.high, high: -c.low}));

  function outcome(change, column) {
    if (change.p >= 0.05) return el("span.mark.inconclusive", "within chance");
    return (change.change < 0) === column.lower_is_better ?
      el("span.mark.supported", "B is better") : el("span.mark.contradicted", "B is worse");
  }

  // interval draws a change against zero, on a scale of its own.
  function interval({change, low, high}) {
    const reach = Math.max(-low, high) || 1;
    const bar = el("span.interval");
    for (const [name, value] of Object.entries({low, change, high})) bar.style.setProperty(`--${name}`, `${50 + 50 * value / reach}%`);
    return bar;
  }

  function scores(table, a, b) {
    const header = ["Score", "Outcome", "A", "B", "Change [95% interval]", "", "p (Holm)", "Seed error", "Sampling error"];
    return grid(header, changesOf(table, a, b).map((c, i) => {
      const cells = [a, b].map(system => table.systems[system].cells[i]);
      const fixed = value => value.toFixed(table.decimals[i]);
      const signed = value => (value < 0 ? "−" : "+") + fixed(Math.abs(value));
      if (c.lack) return [table.headings[i], c.lack, ...cells, "", "", "", "", ""];
      return [
        table.headings[i], outcome(c, table.columns[i]), ...cells, `${signed(c.change)} [${signed(c.low)}, ${signed(c.high)}]`, interval(c),
        c.p < 0.001 ? "<0.001" : c.p.toFixed(3), fixed(c.seed_error), fixed(c.sampling_error),
      ];
    }), 2);
  }

  function settings(a, b) {
    const keys = Object.keys({...a.settings, ...b.settings}).sort().filter(key => a.settings[key] !== b.settings[key]);
    if (keys.length === 0) return el("p.note", "Their settings are the same.");
    const lines = keys.map(key => [key, a.settings[key] ?? "–", b.settings[key] ?? "–"]);
    const details = el("details.gallery", el("summary", `Settings that differ (${keys.length})`), grid(["Setting", `A: ${a.name}`, `B: ${b.name}`], lines, 3));
    details.open = keys.length <= 8;
    return details;
  }

  function sentences(table, a, b, column) {
    const gap = ({outputs}) => {
      const [x, y] = [a, b].map(system => outputs[system]?.scores[column] ?? NaN);
      return Math.abs(x - y);
    };
    const widest = table.examples.filter(gap).sort((x, y) => gap(y) - gap(x)).slice(0, gapsShown);
    const scope = `the ${table.examples.length} of ${table.testSize} test instances that this page holds`;
    return [
      el("p.note", widest.length ? `Among ${scope}, for each system's first seed.` : `This score differs on none of ${scope}.`),
      ...widest.map(example => exampleCard(table, example, [a, b], column)),
    ];
  }

  control(section, table => {
    const names = table.systems.slice(0, table.changes.length).map(system => system.name);
    offer(fields.a, names, {initial: Math.max(0, names.length - 2)});
    offer(fields.b, names, {initial: names.length - 1});
    offer(fields.column, table.headings);
  }, table => {
    const [a, b, column] = [fields.a, fields.b, fields.column].map(select => Number(select.value));
    const pair = [table.systems[a], table.systems[b]];
    const doubts = pair.filter(system => system.doubt).map(system => el("p.warning", `Take care: ${system.doubt}.`));
    const answer = a === b ? [el("p.warning", "Choose two different systems.")] : [...doubts, scores(table, a, b), settings(...pair)];
    if (table.changes.length < table.systems.length) {
      answer.push(el("p.note", `Only the first ${table.changes.length} systems are listed; “ctrltext compare” takes any.`));
    }
    section.querySelector(".answer").replaceChildren(...answer);
    section.querySelector(".examples").replaceChildren(...sentences(table, a, b, column));
  });
}
