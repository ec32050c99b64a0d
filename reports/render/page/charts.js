// Draws the charts of open galleries a few at a time, so that the page answers meanwhile.

const screenPen = new Pen("11px system-ui, sans-serif", "var(--faint)", "var(--page)");

const plotOf = figure => embedded(figure.querySelector("script"));
const unfolded = () => [...document.querySelectorAll("figure")].filter(figure => !figure.closest("[hidden], details:not([open])"));
const hiddenIn = element => element.closest(".charts") ? recall(element.closest(".charts").dataset.key) : [];

// tipOf names all the marks under the pointer, since one may lie on another.
function tipOf(chart, marks, pointed) {
  const [x, y] = chart.convertToPixel("grid", pointed.value);
  const near = marks.filter(({value}) => {
    const [u, v] = chart.convertToPixel("grid", value);
    return Math.hypot(u - x, v - y) <= 6;
  });
  return el("div.tip", near.map(({tip}) => el("p", tip)));
}

// What a chart was last drawn for.
const stateOf = (figure, width) => JSON.stringify([width, hiddenIn(figure)]);

function draw(figure, width) {
  const holder = figure.querySelector(".plot");
  const {options, height} = layOut(plotOf(figure), hiddenIn(figure), width, screenPen);
  holder.style.height = `${height}px`;
  echarts.dispose(holder);
  const chart = echarts.init(holder, null, {renderer: "svg", width, height});
  const tooltip = {
    confine: true, transitionDuration: 0, backgroundColor: "var(--panel)", formatter: ({data}) => tipOf(chart, options.series[2].data, data),
  };
  chart.setOption({...options, tooltip});
  figure.dataset.drawn = stateOf(figure, width);
}

let turn;
function drawInTurn() {
  clearTimeout(turn);
  turn = setTimeout(() => {
    const distance = figure => Math.abs(figure.getBoundingClientRect().top - innerHeight / 3);
    // All are measured before any is drawn, so that the page is laid out once a turn.
    const due = unfolded().sort((a, b) => distance(a) - distance(b)).map(figure => [figure, figure.clientWidth])
      .filter(([figure, width]) => window.echarts && width > 0 && figure.dataset.drawn !== stateOf(figure, width));
    for (const end = performance.now() + 40; due.length > 0 && performance.now() < end;) draw(...due.shift());
    if (due.length > 0) drawInTurn();
  });
}

function newChart(title, plot) {
  const figure = fromTemplate("chart");
  figure.querySelector("figcaption b").textContent = figure.querySelector(".plot").ariaLabel = title;
  figure.querySelector("script").textContent = JSON.stringify(plot);
  return figure;
}

function replaceCharts(holder, figures) {
  for (const plot of holder.querySelectorAll(".plot")) window.echarts?.dispose(plot);
  holder.replaceChildren(...figures);
  drawInTurn();
}

function showLegends() {
  for (const button of document.querySelectorAll(".legend button")) button.ariaPressed = String(!hiddenIn(button).includes(button.value));
  drawInTurn();
}

for (const legend of document.querySelectorAll(".legend")) {
  legend.addEventListener("click", ({target}) => {
    const system = target.closest("button")?.value;
    const hidden = hiddenIn(legend);
    if (!system) return;
    remember({[legend.parentElement.dataset.key]: hidden.includes(system) ? hidden.filter(other => other !== system) : [...hidden, system]}, legend);
    showLegends();
  });
}

function startCharts() {
  document.body.classList.add("charted");
  addEventListener("toggle", drawInTurn, {capture: true});
  addEventListener("resize", drawInTurn);
  follow(showLegends);
}

if (window.echarts) startCharts();
else document.getElementById("chart-script").addEventListener("load", startCharts);
