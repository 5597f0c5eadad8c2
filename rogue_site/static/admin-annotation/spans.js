// A span counts code points, as the server does. The DOM counts UTF-16 units.

const graphemes = new Intl.Segmenter();

export const wordsOf = (text, { start, end }) => [...text].slice(start, end).join("");
export const unitsBefore = (text, point) => wordsOf(text, { start: 0, end: point }).length;

/** The span between two UTF-16 offsets, of whole characters and with no space at its ends. */
export function spanBetween(text, from, to) {
  const chosen = text.slice(from, to);
  if (!chosen.trim()) return null;
  const segments = graphemes.segment(text);
  const first = segments.containing(to - chosen.trimStart().length);
  const last = segments.containing(from + chosen.trimEnd().length - 1);
  const points = (units) => [...text.slice(0, units)].length;
  return { start: points(first.index), end: points(last.index + last.segment.length) };
}

/** The part of a range that lies in this element. */
export function spanIn(element, range) {
  if (!range.intersectsNode(element)) return null;
  const offset = (node, at, outside) => {
    if (!element.contains(node)) return outside;
    const before = new Range();
    before.setStart(element, 0);
    before.setEnd(node, at);
    return before.toString().length;
  };
  const text = element.textContent;
  const from = offset(range.startContainer, range.startOffset, 0);
  return spanBetween(text, from, offset(range.endContainer, range.endOffset, text.length));
}

/** Marks each stretch with the annotations that cover it. Other markup in the element stays. */
export function highlight(element, annotations) {
  for (const mark of element.querySelectorAll("mark.annotated")) mark.replaceWith(...mark.childNodes);
  element.normalize();
  const text = element.textContent;
  const spans = annotations.map((each) => ({
    ...each,
    from: unitsBefore(text, each.start),
    to: unitsBefore(text, each.end),
  }));
  const edges = [...new Set(spans.flatMap(({ from, to }) => [from, to]))].sort((a, b) => a - b);
  let at = 0;
  for (let node of textNodes(element)) {
    const end = at + node.length;
    for (const edge of [...edges.filter((edge) => edge > at && edge < end), end]) {
      const rest = edge < end ? node.splitText(edge - at) : null;
      const over = spans.filter(({ from, to }) => from <= at && at < to);
      if (over.length) wrap(node, over);
      [node, at] = [rest, edge];
    }
  }
}

function textNodes(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  return nodes;
}

function wrap(node, annotations) {
  const mark = document.createElement("mark");
  mark.className = "annotated";
  mark.classList.toggle("by-model", annotations.every(({ source }) => source === "model"));
  mark.dataset.ids = annotations.map(({ id }) => id).join(" ");
  mark.dataset.depth = Math.min(annotations.length, 3);
  mark.title = annotations.map(({ label, author }) => `${label ?? "Note"} (${author})`).join(", ");
  node.replaceWith(mark);
  mark.append(node);
}
