// A chart for paper: black on white, with its title, dataset, legend and caption. It is what is printed and saved.

const paperPen = new Pen("11px Helvetica, Arial, sans-serif", "#222", "#fff");
const titlePen = new Pen("bold 12px Helvetica, Arial, sans-serif", "#000", "#fff");

function titlesOf(figure) {
  const {title, dataset} = figure.closest(".gallery").dataset;
  return [`${title}: ${figure.querySelector("figcaption b").textContent}`, dataset];
}

// onPaper returns an svg element that stands alone.
function onPaper(figure) {
  const width = figure.closest(".large") ? 520 : 380;
  const [title, dataset] = titlesOf(figure).map((text, i) => [titlePen, paperPen][i].wrap(text, width - 8));
  const caption = paperPen.wrap([figure.closest(".gallery").querySelector(".note").textContent, ...warningsOver(figure)].join(" "), width - 8);
  const {options, height} = layOut(plotOf(figure), hiddenIn(figure), width, paperPen, 6 + lineHeight * (title.length + dataset.length));
  options.graphic.push(titlePen.write(title, 4, 4), paperPen.write(dataset, 4, 5 + lineHeight * title.length), paperPen.write(caption, 4, height + 4, {fill: "#555"}));
  const holder = el("div");
  const chart = echarts.init(holder, null, {renderer: "svg", width, height: Math.ceil(height + 8 + lineHeight * caption.length)});
  chart.setOption({...options, backgroundColor: paperPen.page});
  const svg = holder.querySelector("svg").cloneNode(true);
  svg.removeAttribute("style");
  svg.setAttribute("viewBox", `0 0 ${width} ${chart.getHeight()}`);
  chart.dispose();
  return svg;
}

const savers = {
  svg: async markup => new Blob([markup], {type: "image/svg+xml"}),
  async png(markup) {
    const scale = 4; // 384 dots to the inch
    const image = Object.assign(new Image(), {src: `data:image/svg+xml,${encodeURIComponent(markup)}`});
    await image.decode();
    const canvas = Object.assign(el("canvas"), {width: scale * image.width, height: scale * image.height});
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    return new Promise(done => canvas.toBlob(done));
  },
};

addEventListener("click", async ({target: button}) => {
  if (!button.matches("figure .tools button")) return;
  const figure = button.closest("figure");
  const name = titlesOf(figure).reverse().join(" ").toLowerCase().match(/[\p{L}\p{N}]+/gu).join("-").slice(0, 120);
  const file = await savers[button.value](new XMLSerializer().serializeToString(onPaper(figure)));
  Object.assign(el("a"), {href: URL.createObjectURL(file), download: `${name}.${button.value}`}).click();
});

addEventListener("beforeprint", () => window.echarts && unfolded().forEach(figure => figure.querySelector(".paper").replaceChildren(onPaper(figure))));
