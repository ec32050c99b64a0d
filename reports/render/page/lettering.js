// A chart's text, measured in the reader's own fonts: labels beside points, and the legend.

const lineHeight = 14;
const ruler = document.createElement("canvas").getContext("2d");
const graphic = (type, properties) => ({type, silent: true, z: 10, ...properties});

// A pen writes in a font and colours. It leaves some room, since a saved chart may be shown in a wider font.
class Pen {
  constructor(font, ink, page) { Object.assign(this, {font, ink, page}); }

  width(text) {
    ruler.font = this.font;
    return 1.04 * ruler.measureText(text).width;
  }

  // wrap breaks text after spaces and plus signs, or failing that anywhere.
  wrap(text, width) {
    const lines = [""];
    for (const part of text.split(/(?<=[ +])/).flatMap(word => this.width(word) > width ? [...word] : word)) {
      if (lines.at(-1) && this.width(lines.at(-1) + part.trimEnd()) > width) lines.push("");
      lines[lines.length - 1] += part;
    }
    return lines.map(line => line.trimEnd());
  }

  write(lines, x, y, style) {
    return graphic("text", {x, y, z: 12, style: {text: lines.join("\n"), font: this.font, fill: this.ink, lineHeight, ...style}});
  }
}

const corners = {rect: [[-4, -4], [4, -4], [4, 4], [-4, 4]], triangle: [[0, -5], [5, 5], [-5, 5]], diamond: [[0, -5], [5, 0], [0, 5], [-5, 0]]};

// legendOf sets entries, each a text with a mark's symbol and style, in lines from some height down.
function legendOf(entries, pen, top, width) {
  const elements = [];
  let [x, y, bottom] = [0, top, top];
  for (const {text, symbol, itemStyle: {color, borderColor}} of entries) {
    const lines = pen.wrap(text, width - 18);
    const room = 18 + Math.max(...lines.map(line => pen.width(line)));
    if (x + room > width) [x, y] = [0, bottom];
    const place = {x: x + 7, y: y + lineHeight / 2, style: {fill: color, stroke: borderColor, lineWidth: 1.5}};
    elements.push(
      corners[symbol] ? graphic("polygon", {...place, shape: {points: corners[symbol]}}) : graphic("circle", {...place, shape: {r: 4.5}}),
      pen.write(lines, x + 16, y));
    [x, bottom] = [x + room + 8, Math.max(bottom, y + lines.length * lineHeight + 2)];
  }
  return {elements, bottom};
}

const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
const around = ([x, y], reach) => ({x: x - reach, y: y - reach, width: 2 * reach, height: 2 * reach});

// crosses says whether a line between two points passes through a box.
function crosses([[x1, y1], [x2, y2]], box) {
  if (!overlap({x: Math.min(x1, x2), y: Math.min(y1, y2), width: Math.abs(x2 - x1), height: Math.abs(y2 - y1)}, box)) return false;
  const [dx, dy] = [x2 - x1, y2 - y1];
  return 2 * Math.abs(dx * (box.y + box.height / 2 - y1) - dy * (box.x + box.width / 2 - x1)) <= Math.abs(dx) * box.height + Math.abs(dy) * box.width;
}

// labelsOf gives each label, which has a text, a colour and a point, a place that is clear of all points and labels.
// A place costs its distance, and more for what it or its leader would cross. It returns nothing if any would cost too much.
function labelsOf(labels, segments, area, pen, mostCost) {
  const dots = labels.map(({at}) => around(at, 6));
  const boxes = [], leaders = [], elements = [];
  const crowd = ({at}) => dots.filter(dot => overlap(dot, around(at, 30))).length;
  for (const label of labels.toSorted((a, b) => crowd(b) - crowd(a))) {
    const {text, color, at} = label;
    const [width, height] = [pen.width(text) + 2, lineHeight];
    const others = dots.filter(dot => !overlap(dot, around(at, 0.1))); // A label near one could be taken for its own.
    let best;
    for (let distance = 9; distance <= Math.min(mostCost, area.height) && !(best?.cost <= distance); distance += 9) {
      for (let step = 0; step < 24; step++) {
        const [dx, dy] = [Math.cos, Math.sin].map(f => f(step * Math.PI / 12));
        const end = [at[0] + distance * dx, at[1] + distance * dy];
        const lean = d => 1 - Math.max(-1, Math.min(3 * d, 1));
        const box = {x: end[0] - lean(dx) * width / 2, y: end[1] - lean(dy) * height / 2, width, height};
        const inside = box.x >= area.x && box.x + width <= area.x + area.width && box.y >= area.y && box.y + height <= area.y + area.height;
        if (!inside || dots.some(dot => overlap(dot, box)) || boxes.some(other => overlap(other, box))) continue;
        const cost = distance + 12 * segments.filter(segment => crosses(segment, box)).length +
          60 * (leaders.filter(leader => crosses(leader, box)).length + boxes.filter(other => crosses([at, end], other)).length) +
          25 * others.filter(dot => crosses([at, end], dot) || overlap(around([dot.x + 6, dot.y + 6], 14), box)).length;
        if (!(best?.cost <= cost)) best = {box, end, cost};
      }
    }
    if (!(best?.cost <= mostCost)) return;
    boxes.push(best.box);
    leaders.push([at, best.end]);
    elements.push(
      graphic("polyline", {z: 3, shape: {points: [at, best.end]}, style: {stroke: color, lineWidth: 1, lineDash: [1, 1.5]}}),
      graphic("rect", {z: 11, shape: best.box, style: {fill: pen.page, opacity: 0.85}}),
      pen.write([text], best.box.x + 1, best.box.y, {fill: color}));
  }
  return elements;
}
