// Any number of systems against a baseline: their settings, scores and sentences.
{
  const section = document.getElementById("compare");
  const fields = section.querySelector("form").elements;
  const part = name => section.querySelector(`[data-part=${name}]`);

  // changesOf turns the stored changes round if they run from b to a.
  const changesOf = (table, a, b) => a < b ? table.changes[b][a] : table.changes[a][b].map(c => ({
    ...c, interval: c.interval?.map(value => -value).reverse(), gaps: c.gaps?.map(gap => ({...gap, scores: gap.scores.toReversed()})),
  }));

  function changeText({interval}, {decimals}) {
    const [low, change, high] = interval.map(value => (value < 0 ? "−" : "+") + Math.abs(value).toFixed(decimals));
    return `${change} [${low}, ${high}]`;
  }

  const outcome = (c, column) => !c.clear ? "within chance" : (c.interval[0] + c.interval[2] < 0) === column.lowerIsBetter ? "better" : "worse";

  function marked(tag, c, column, text) {
    const mark = el(`${tag}.mark`, text);
    mark.dataset.verdict = outcome(c, column);
    return mark;
  }

  const named = system => hinted(system.label, system.about);

  function scores(table, base, others) {
    const header = ["System", ...table.columns.map(column => hinted(column.heading, column.summary))];
    const lines = others.map(other => [named(other), ...other.changes.map((c, i) => {
      const column = table.columns[i];
      const change = c.lack ? c.lack !== other.cells[i] && el("small", c.lack === "–" ? "no change applies" : `change: ${c.lack}`) : marked("small", c, column, changeText(c, column).replace(" ", "\n"));
      return [other.cells[i], change];
    })]);
    const made = sheet(`${table.title}: scores, and changes from ${base.name} with 95% intervals`, header, [[[named(base), el("small", "baseline")], ...base.cells], ...lines], 1);
    const notes = [base, ...others].flatMap(system => system.marks ?? []);
    made.querySelector(".marks").append(...[...new Set(notes)].map(note => el("li", note)));
    return made;
  }

  function statistics(table, base, others) {
    const lines = others.flatMap(other => other.changes.flatMap((c, i) => {
      const column = table.columns[i];
      return c.lack ? [] : [[other.name, column.heading, marked("span", c, column, outcome(c, column)), changeText(c, column), ...c.statistics]];
    }));
    return sheet(`${table.title}: changes from ${base.name}`, ["System", "Score", "Outcome", "Change [95% interval]", "p (Holm)", "Seed error", "Sampling error"], lines, 3);
  }

  function settings(table, systems) {
    const values = key => systems.map(system => system.settings[key] ?? "–");
    const keys = Object.keys(Object.assign({}, ...systems.map(system => system.settings))).sort().filter(key => new Set(values(key)).size > 1);
    if (keys.length === 0) return el("p.note", "Their settings are the same.");
    const lines = keys.map(key => [key, ...values(key).map((value, _, [base]) => value === base ? value : el("strong", value))]);
    return sheet(`${table.title}: settings that differ`, ["Setting", ...systems.map(system => system.name)], lines, systems.length + 1);
  }

  function forest(table, i, base, others) {
    const column = table.columns[i];
    const options = structuredClone(column.forest);
    const [paths, , marks] = options.series;
    for (const {name: system, color, shape, changes: {[i]: c}} of others.filter(other => !other.changes[i].lack)) {
      const [low, change, high] = c.interval;
      options.yAxis[0].data.push(system);
      paths.data.push({system, coords: [[low, 0], [high, 0]], lineStyle: {color, width: 2, opacity: 1}});
      marks.data.push({
        system, value: [change, 0], symbol: shape, itemStyle: {color},
        tip: `${system} against ${base.name}\n${column.heading} ${changeText(c, column)}\n${outcome(c, column)}`,
      });
    }
    return marks.data.length ? newChart(column.heading, options) : [];
  }

  function sentences(table, i, base, other) {
    const {heading} = table.columns[i];
    const {lack, gaps} = other.changes[i];
    const note = text => el("p.note", text);
    const waiting = [base, other].find(system => !system.shown);
    if (waiting) return [note(`${waiting.name} has no fully scored run to show.`)];
    if (lack) return [note(lack === "–" ? `${heading} does not apply to both.` : `${heading} cannot be compared: ${lack}.`)];
    if (!gaps) return [note("The page has no room for this pair's sentences; “ctrltext compare” prints them.")];
    if (gaps.length === 0) return [note(`${heading} is the same for ${base.shown} and ${other.shown} on each test sentence that it reads.`)];
    return gaps.map(({at, scores}) => exampleCard(table, at, [base.index, other.index], {remarks: scores.map(score => `${heading} ${score}`)}));
  }

  // The largest group of finished rows with one method is likely an ablation.
  function suggested(systems) {
    const finished = systems.filter(system => system.shown);
    const [largest] = [...Map.groupBy(finished, system => system.settings["(method)"]).values()].sort((a, b) => b.length - a.length);
    return largest?.length > 1 ? largest.slice(0, 4) : (finished.length > 1 ? finished : systems).slice(-2);
  }

  control(section, table => {
    const systems = table.systems.slice(0, table.changes.length);
    const [base, ...others] = suggested(systems);
    offer(fields.baseline, systems.map(({name}) => [name, name]), base.name);
    offer(fields.score, table.columns.map(({name, heading}) => [name, heading]));
    part("boxes").replaceChildren(...systems.map(system => el("label",
      Object.assign(el("input"), {type: "checkbox", name: "system", value: system.name, defaultChecked: others.includes(system)}), hinted(system.name, system.about))));
    part("limit").hidden = systems.length === table.systems.length;
    showKey(section, table);
  }, (table, choices) => {
    const systems = table.systems.map((system, index) => ({...system, index}));
    const base = systems[fields.baseline.selectedIndex];
    const others = systems.filter(system => system !== base && choices.getAll("system").includes(system.name))
      .map(other => ({...other, changes: changesOf(table, base.index, other.index)}));
    for (const box of part("boxes").querySelectorAll("input")) box.parentElement.hidden = box.value === base.name;
    part("none").hidden = !(part("answer").hidden = others.length === 0);
    const doubts = [base, ...others].map(system => system.doubt).filter(Boolean);
    Object.assign(part("doubts"), {hidden: doubts.length === 0, textContent: `Take care: ${doubts.join("; ")}.`});
    part("settings").replaceChildren(settings(table, [base, ...others]));
    part("scores").replaceChildren(scores(table, base, others));
    part("statistics").replaceChildren(statistics(table, base, others));
    Object.assign(part("forests").dataset, {dataset: table.title, title: `Change from ${base.name}`});
    replaceCharts(part("forests").querySelector(".plots"), table.columns.flatMap((_, i) => forest(table, i, base, others)));
    part("sentences").replaceChildren(...others.flatMap(other =>
      [el("h4", `${other.name} against ${base.name}`), ...sentences(table, fields.score.selectedIndex, base, other)]));
  });
}
