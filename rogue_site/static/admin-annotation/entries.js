// One annotation as a list item, with its earlier versions.
import { wordsOf } from "./spans.js";

const LONGEST_QUOTE = 160;

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export function action(label, onclick, ariaLabel = null) {
  return element("button", { type: "button", className: "annotation-action", onclick, ariaLabel }, label);
}

export function quoted(text, span) {
  const letters = [...wordsOf(text, span)];
  return `“${letters.slice(0, LONGEST_QUOTE).join("")}${letters.length > LONGEST_QUOTE ? "…" : ""}”`;
}

export function entry(annotation, earlier, text, actions) {
  const item = version(annotation, text, actions);
  item.id = `annotation-${annotation.id}`;
  item.tabIndex = -1;
  if (earlier.length) {
    const summary = element("summary", {}, `${earlier.length} earlier version${earlier.length > 1 ? "s" : ""}`);
    const versions = element("ul", {}, ...earlier.map((each) => version(each, text, [])));
    item.append(element("details", { className: "quiet" }, summary, versions));
  }
  return item;
}

function version(annotation, text, actions) {
  const { label, codebook, source, blind, item, author, importedBy, made, withdrawn } = annotation;
  const tag = (words, kind = "") => element("span", { className: `tag ${kind}` }, words);
  const facts = [codebook, item, author, importedBy && `imported by ${importedBy}`, made];
  if (withdrawn) facts.push(`withdrawn by ${annotation.withdrawnBy || author}, ${withdrawn}`);
  const heading = element(
    "p",
    { className: "standing" },
    element("strong", {}, label ?? "Note"),
    source === "model" && tag("model", "tag-warn"),
    blind && tag("blind"),
    element("span", { className: "quiet" }, facts.filter(Boolean).join(" · ")),
    ...actions,
  );
  return element(
    "li",
    { className: `annotation by-${source}${withdrawn ? " withdrawn" : ""}` },
    heading,
    annotation.end && element("p", { className: "quiet", dir: "auto" }, quoted(text, annotation)),
    annotation.note && element("p", { className: "annotation-note", dir: "auto" }, annotation.note),
  );
}
