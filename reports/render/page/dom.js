// What the picker and the example browser share. Text only ever enters the page
// as text nodes.

const tables = JSON.parse(document.getElementById("tables").textContent);

// el("td.text", ...children) makes an element with classes. Empty children are dropped.
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children.flat().filter(Boolean));
  return element;
}

// offer fills a select with labels whose values count from first. It keeps the
// chosen label if that is still there.
function offer(select, labels, {first = 0, initial = 0} = {}) {
  const kept = labels.indexOf(select.selectedOptions[0]?.textContent);
  select.replaceChildren(...labels.map((label, i) => new Option(label, first + i)));
  select.selectedIndex = kept < 0 ? initial : kept;
}

// control calls load(table) when a section's dataset is chosen, and show(table)
// after any change to its form.
function control(section, load, show) {
  const form = section.querySelector("form");
  const chooser = form.elements.table;
  const update = event => {
    const table = tables[chooser.value];
    if (!event || event.target === chooser) load(table);
    show(table);
  };
  offer(chooser, tables.map(table => table.title));
  form.addEventListener("input", update);
  form.addEventListener("submit", event => event.preventDefault());
  update();
}

// grid makes a table whose first textColumns hold text, and the others figures.
function grid(header, lines, textColumns) {
  const line = (tag, fields) => el("tr", fields.map((field, i) => el(i < textColumns ? `${tag}.text` : tag, field)));
  return el("div.scroll", el("table", el("thead", line("th", header)), el("tbody", lines.map(fields => line("td", fields)))));
}
