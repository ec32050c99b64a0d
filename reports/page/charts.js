// Draws the plots of open galleries one at a time, so that the page answers meanwhile.

const plots = [...document.querySelectorAll(".plot")];

// The greys of the axes read on light and dark pages, and on paper.
const ink = "#7d838d";
const axis = {
  axisLine: {lineStyle: {color: "#8886"}},
  axisTick: {show: false},
  axisLabel: {color: ink, fontSize: 11, hideOverlap: true},
  nameTextStyle: {color: ink},
  splitLine: {lineStyle: {color: "#8882"}},
};
const theme = {valueAxis: axis, categoryAxis: axis, textStyle: {fontFamily: "system-ui, sans-serif"}};

// selection says which systems the legend of a plot's dataset shows.
function selection(plot) {
  const buttons = [...plot.closest(".charts").querySelectorAll(".legend button")];
  return {legend: {selected: Object.fromEntries(buttons.map(button => [button.value, button.ariaPressed === "true"]))}};
}

const waiting = () => plots.filter(plot => plot.closest("details").open && !echarts.getInstanceByDom(plot));

let turn;
function drawInTurn() {
  clearTimeout(turn);
  turn = setTimeout(() => {
    const [plot] = waiting();
    if (!plot) return;
    draw(plot);
    drawInTurn();
  });
}

function draw(plot) {
  const options = JSON.parse(plot.dataset.options);
  options.tooltip = {renderMode: "richText", confine: true}; // never HTML
  options.legend = {show: false, ...selection(plot).legend};
  for (const series of options.series) series.labelLayout = {hideOverlap: true};
  echarts.init(plot, theme, {renderer: "svg"}).setOption(options);
  fit(plot);
}

// fit gives the drawing a view box, by which it scales to the printed page.
function fit(plot) {
  const chart = echarts.getInstanceByDom(plot);
  if (!chart || plot.clientWidth === 0) return;
  chart.resize();
  plot.querySelector("svg").setAttribute("viewBox", `0 0 ${chart.getWidth()} ${chart.getHeight()}`);
}

function start() {
  document.getElementById("no-charts").remove();
  document.getElementById("charts").classList.add("ready");
  drawInTurn();
  document.getElementById("charts").addEventListener("toggle", drawInTurn, {capture: true});
  addEventListener("resize", () => plots.forEach(fit));
  addEventListener("beforeprint", () => waiting().forEach(draw));
  for (const button of document.querySelectorAll(".legend button")) {
    button.addEventListener("click", () => {
      button.ariaPressed = String(button.ariaPressed !== "true");
      for (const plot of button.closest(".charts").querySelectorAll(".plot")) echarts.getInstanceByDom(plot)?.setOption(selection(plot));
    });
  }
}

if (window.echarts) start();
else document.getElementById("chart-script").addEventListener("load", start);
