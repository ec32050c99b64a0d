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

// labelPlacer puts each label on its side of its point, and then moves it up or down to the nearest
// free place. How wide it is depends on the reader's fonts, so this cannot be settled beforehand.
function labelPlacer(plot, series) {
  // ECharts takes a label's height from the width of a Chinese letter, which many fonts lack.
  const height = 12;
  const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && Math.abs(a.y - b.y) < height;
  let placed = [];
  return ({seriesIndex, rect, labelRect: {width}}) => {
    placed = placed.filter(other => other.seriesIndex < seriesIndex); // The rest are from an earlier layout.
    const side = series[seriesIndex].label.position;
    const beside = {left: -width - 2, top: (rect.width - width) / 2, right: rect.width + 2}[side];
    const x = Math.max(0, Math.min(rect.x + beside, plot.clientWidth - width));
    const top = rect.y - (side === "top" ? height : height / 2) - 2; // clear of the error bar
    const boxes = Array.from({length: 60}, (_, i) => ({seriesIndex, x, width, y: top + Math.ceil(i / 2) * height * (i % 2 ? 1 : -1)}));
    const box = boxes.find(box => box.y >= 0 && box.y + height <= plot.clientHeight && !placed.some(other => overlap(other, box))) ?? boxes[0];
    placed.push(box);
    return {x, y: box.y + height / 2, align: "left", verticalAlign: "middle"};
  };
}

function draw(plot) {
  const options = JSON.parse(plot.dataset.options);
  options.tooltip = {renderMode: "richText", confine: true}; // never HTML
  options.legend = {show: false, ...selection(plot).legend};
  const labelLayout = labelPlacer(plot, options.series);
  for (const series of options.series) {
    if (series.label?.show) Object.assign(series, {labelLayout, labelLine: {show: true, lineStyle: {opacity: 0.4}}});
  }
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
