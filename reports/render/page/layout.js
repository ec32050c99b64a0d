// Turns a plot into what ECharts draws at some width. A plot's series are its paths, its bars and its marks.

const headroom = 22; // for the labels of the highest points

// without drops all that belongs to hidden systems, and finds the front of those that are left.
function without({series: [paths, bars, marks], ...plot}, hidden) {
  const shown = ({system}) => !hidden.includes(system);
  paths.data = paths.data.filter(shown).map(path => {
    let coords = path.coords.filter((_, i) => !hidden.includes(path.stops?.[i]));
    if (path.front) coords = coords.filter(([, y], i) => coords.slice(0, i).every(([, earlier]) => path.front * (y - earlier) > 0));
    return {...path, coords};
  }).filter(path => path.coords.length > 1);
  for (const series of [bars, marks]) series.data = series.data.filter(shown);
  const [y] = plot.yAxis;
  if (y.type === "category") {
    y.data = y.data.filter(system => shown({system}));
    for (const {system, value, coords} of [...paths.data, ...bars.data, ...marks.data]) {
      for (const point of coords ?? [value]) point[1] = y.data.indexOf(system);
    }
  }
  return {...plot, series: [paths, bars, marks]};
}

// rangeOf rounds an axis outwards to hold some values. Only a mark takes it past 0 or 100, which bound most scores.
function rangeOf(values, marks, leastStep, ticks) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const [floor, ceiling] = [Math.min(...marks) < 0 ? -Infinity : 0, Math.max(...marks) > 100 ? Infinity : 100];
  const margin = low === high ? Math.abs(low) / 20 || 1 : 0;
  const [from, to] = [Math.max(low - margin, floor), Math.min(high + margin, ceiling)];
  const rough = Math.max((to - from) / ticks, leastStep);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const interval = unit * [1, 2, 5, 10].find(n => n * unit >= rough * 0.999);
  const tidy = steps => Number((steps * interval).toPrecision(12));
  return {min: tidy(Math.floor(from / interval)), max: tidy(Math.ceil(to / interval)), interval};
}

function setRanges({xAxis: [x], yAxis: [y], series: [paths, bars, marks]}, width) {
  [x, y].forEach((axis, d) => {
    if (axis.type !== "value" || marks.data.length === 0) return;
    const means = marks.data.map(mark => mark.value[d]);
    const ends = paths.data.flatMap(path => path.coords.map(point => point[d]));
    const isChange = y.type === "category" && bars.data.length === 0;
    const values = [...means, ...ends, ...y.type === "category" ? [0] : []]; // Bars and changes start at zero.
    Object.assign(axis, rangeOf(values, isChange ? [-Infinity, Infinity] : means, axis.minInterval ?? 0, d === 0 && width < 450 ? 4 : 6));
  });
}

// lettered labels the points by name or, where there is no room for that, by their numbers in the legend.
function lettered({xAxis: [x], yAxis: [y], series: [paths, , marks]}, area, pen) {
  const entries = [...Map.groupBy(marks.data.filter(mark => mark.key), mark => mark.key)].map(([text, [mark]]) => ({...mark, text}));
  const hollow = text => marks.data.some(mark => mark.published) ? [{text, itemStyle: {color: "transparent", borderColor: pen.ink}}] : [];
  const pixel = ([u, v]) => [area.x + area.width * (u - x.min) / (x.max - x.min), area.y + area.height * (y.max - v) / (y.max - y.min)];
  const tagged = marks.data.filter(mark => mark.tag);
  const segments = tagged.length ? paths.data.flatMap(({coords}) => coords.slice(1).map((end, i) => [pixel(coords[i]), pixel(end)])) : [];
  const room = {x: area.x + 2, y: area.y - headroom, width: area.width + 14, height: area.height + headroom - 2};
  const place = (textOf, mostCost) =>
    labelsOf(tagged.map(mark => ({text: textOf(mark), color: mark.itemStyle.borderColor ?? mark.itemStyle.color, at: pixel(mark.value)})), segments, room, pen, mostCost);
  const named = place(mark => mark.tag, 65);
  if (named) return {labels: named, entries: [...entries, ...hollow("published, not measured here")]};
  const numberOf = key => entries.findIndex(entry => entry.key === key) + 1;
  return {
    labels: place(mark => numberOf(mark.key) + (mark.published ? "p" : ""), Infinity) ?? [],
    entries: [...entries.map(entry => ({...entry, text: `${numberOf(entry.key)} ${entry.text}`})), ...hollow("p: published, not measured here")],
  };
}

// layOut uses up a plot. It leaves room at the top, and returns the options with the height that they need.
function layOut(plot, hidden, width, pen, top = 0) {
  const options = without(plot, hidden);
  const {xAxis: [x], yAxis: [y], series: [paths, bars, marks]} = options;
  setRanges(options, width);

  const rows = y.data?.map(name => pen.wrap(name, 0.4 * width));
  const widest = texts => Math.max(0, ...texts.map(text => pen.width(String(text))));
  const left = rows ? widest(rows.flat()) + 12 : widest([y.min, y.max, y.max - y.interval].map(value => Number(value?.toPrecision(6)))) + 30;
  const height = rows ? Math.max(rows.length, 1) * (8 + lineHeight * Math.max(1, ...rows.map(lines => lines.length))) :
    marks.data.some(mark => mark.tag) ? Math.max(340, 8 * marks.data.length) : Math.min(0.6 * width, 280);
  const area = {x: left, y: top + (rows ? 6 : headroom), width: width - left - 18, height};

  const text = {color: pen.ink, fontSize: 11, fontFamily: pen.font.replace("11px ", ""), lineHeight};
  for (const axis of [x, y]) {
    Object.assign(axis, {
      nameLocation: "middle", nameGap: axis === x ? 24 : left - 16, nameTextStyle: text, axisLabel: {...text, hideOverlap: true},
      axisLine: {onZero: Boolean(rows), lineStyle: {color: "#999"}}, axisTick: {show: false}, splitLine: {show: axis.type !== "category", lineStyle: {color: "#888", opacity: 0.18}},
    });
  }
  y.name = y.name?.replace("↑", " (higher is better)").replace("↓", " (lower is better)"); // An arrow would be turned with it.
  if (rows) y.axisLabel = {...text, interval: 0, formatter: (_, i) => rows[i].join("\n")};
  Object.assign(paths, {polyline: true, silent: true, progressive: 0, z: 3});
  Object.assign(bars, {z: 2});
  Object.assign(marks, {z: 4, clip: false, progressive: 0});

  const {labels, entries} = lettered(options, area, pen);
  const legend = legendOf(entries, pen, area.y + height + 44, width);
  options.grid = {left, top: area.y, width: area.width, height};
  options.graphic = [...labels, ...legend.elements];
  return {options, height: legend.bottom};
}
