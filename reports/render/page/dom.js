// What all the scripts share. Text only ever enters the page as text nodes.

const embedded = script => JSON.parse(script.textContent);
const tables = embedded(document.getElementById("tables"));

// el("td.text", ...children) makes an element with classes. Empty children are dropped.
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children.flat().filter(Boolean));
  return element;
}

const hinted = (text, hint) => hint ? Object.assign(el("abbr", text), {title: hint}) : text;

// The warnings of the page, and of a table's or a chart's section, go with it when it is taken.
const warningsOver = element => [
  ...document.querySelectorAll("header > .warning"),
  ...element.closest("section").querySelectorAll(":is(section > .warning, [data-part=doubts]):not([hidden], #no-charts)"),
].map(warning => warning.textContent);

// fromTemplate copies a part that the page also has ready-made.
const fromTemplate = id => document.getElementById(id).content.firstElementChild.cloneNode(true);

// sheet makes a table whose first textColumns hold text, and the others figures. Its title goes with a copy.
function sheet(title, header, lines, textColumns) {
  const line = (tag, fields) => el("tr", fields.map((field, i) => el(i < textColumns ? `${tag}.text` : tag, field)));
  const made = fromTemplate("sheet");
  made.dataset.title = title;
  made.querySelector("table").replaceChildren(el("thead", line("th", header)), el("tbody", lines.map(fields => line("td", fields))));
  return made;
}
