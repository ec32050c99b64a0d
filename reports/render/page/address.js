// All that a reader chooses is kept in the address, by name, and the page is drawn from there.
// So Back, a reload and a link show the same.

const recall = key => new URLSearchParams(location.search).getAll(key);

// remember takes a list of values for each of some keys. A link then opens at the element's section.
function remember(values, element) {
  const address = new URL(location);
  for (const [key, list] of Object.entries(values)) {
    address.searchParams.delete(key);
    for (const value of list) address.searchParams.append(key, value);
  }
  address.hash = element.closest("section").id;
  history.replaceState(null, "", address);
}

function follow(show) {
  show();
  addEventListener("popstate", show);
}

// offer fills a select with [value, label] pairs.
function offer(select, options, initial = options[0]?.[0]) {
  select.replaceChildren(...options.map(([value, label]) => new Option(label, value, value === initial)));
}

function setField(field, values) {
  if (field.type === "checkbox") {
    field.checked = values.length ? values.includes(field.value) : field.defaultChecked;
  } else if (field.options) {
    const options = [...field.options];
    field.value = (options.find(o => o.value === values[0]) ?? options.find(o => o.defaultSelected) ?? options[0]).value;
  } else {
    field.value = values[0] ?? "";
  }
}

// control calls load(table) to fill in a section's form for a dataset, and show(table, choices) for what is chosen in it.
function control(section, load, show) {
  const form = section.querySelector("form");
  const fields = () => [...form.querySelectorAll("[name]")];
  const key = field => `${section.id}.${field.name}`;
  let loaded;
  function update() {
    setField(form.elements.dataset, recall(key(form.elements.dataset)));
    const table = tables[form.elements.dataset.selectedIndex];
    if (table !== loaded) load(loaded = table);
    for (const field of fields()) setField(field, recall(key(field)));
    show(table, new FormData(form));
  }
  offer(form.elements.dataset, tables.map(table => [table.dataset, table.title]));
  form.addEventListener("submit", event => event.preventDefault());
  form.addEventListener("input", () => {
    const choices = new FormData(form);
    // An empty value tells no box ticked from no choice made.
    remember(Object.fromEntries(fields().map(field => [key(field), choices.has(field.name) ? choices.getAll(field.name) : [""]])), form);
    update();
  });
  follow(update);
}

// The address lists the parts that are not folded as they are at first.
{
  const folds = [...document.querySelectorAll("details[id]")].map(details => ({details, open: details.open}));
  follow(() => folds.forEach(({details, open}) => details.open = open !== recall("toggled").includes(details.id)));
  for (const {details, open} of folds) {
    details.addEventListener("toggle", () => {
      if (recall("toggled").includes(details.id) === (details.open !== open)) return;
      remember({toggled: folds.filter(fold => fold.details.open !== fold.open).map(fold => fold.details.id)}, details);
    });
  }
}
