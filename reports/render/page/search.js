// Search ignores case and accents. A word matches from its start, and a number whole.

const strokes = {ø: "o", ł: "l", đ: "d", ı: "i", "’": "'"};

// folded keeps each character in its place, so that a hit can be marked.
const folded = text => text.replace(/[^ -@[-~]/g, character => {
  const bare = character.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  return bare.length === 1 ? strokes[bare] ?? bare : character;
});

const patternsOf = search => folded(search.normalize()).split(/[\s_]+/).filter(Boolean).map(word =>
  new RegExp(`${/^\w/.test(word) ? "\\b" : ""}${word.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")}${/\d$/.test(word) ? "(?!\\d)" : ""}`, "g"));

const hasAll = (text, patterns) => patterns.every(pattern => folded(text).search(pattern) >= 0);

// withHits takes the parts of one text, and returns the nodes of each, with what the patterns find in marks.
function withHits(parts, patterns) {
  const text = folded(parts.join(""));
  const isHit = new Uint8Array(text.length);
  for (const pattern of patterns) {
    for (const {0: hit, index} of text.matchAll(pattern)) isHit.fill(1, index, index + hit.length);
  }
  let offset = 0;
  return parts.map(part => {
    const hits = isHit.subarray(offset, offset += part.length);
    const nodes = [];
    for (let start = 0, end; start < part.length; start = end) {
      if ((end = hits.indexOf(1 - hits[start], start)) < 0) end = part.length;
      nodes.push(hits[start] ? el("mark", part.slice(start, end)) : part.slice(start, end));
    }
    return nodes;
  });
}
