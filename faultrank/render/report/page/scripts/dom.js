"use strict";
// Building elements. Strings only ever become text nodes, so users' text cannot become markup.

const byId = (id) => document.getElementById(id);

/** Attributes and children that are null, undefined or false are left out. */
function filled(node, attributes = {}, ...children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (isPresent(value)) node.setAttribute(name, value);
  }
  const content = children.flat(Infinity).filter(isPresent);
  node.append(...content.map((child) => (typeof child === "string" ? printable(child) : child)));
  return node;
}

const element = (tag, ...content) => filled(document.createElement(tag), ...content);
const shape = (tag, ...content) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), ...content);

function refill(id, ...children) {
  byId(id).replaceChildren();
  filled(byId(id), {}, children);
}

const isPresent = (value) => value !== null && value !== undefined && value !== false;

/** Spells out control characters and those that reorder the text around them. */
const printable = (text) =>
  text.replace(
    /[\u0000-\u001f\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g,
    (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

/** A column whose cells are numbers is aligned as such. */
function simpleTable(head, rows) {
  const isNumeric = head.map((_, at) => rows.some((row) => typeof row[at] === "number"));
  const cell = (tag) => (content, at) =>
    element(
      tag,
      { class: isNumeric[at] && "number" },
      typeof content === "number" ? number(content) : content,
    );
  const table = element(
    "table",
    {},
    element("thead", {}, element("tr", {}, head.map(cell("th")))),
    element(
      "tbody",
      {},
      rows.map((row) => element("tr", {}, row.map(cell("td")))),
    ),
  );
  return element("div", { class: "scroll", tabindex: 0 }, table);
}

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const FRACTIONAL = new Intl.NumberFormat("en", {
  maximumFractionDigits: 3,
  maximumSignificantDigits: 3,
});

const number = (value) => (Math.abs(value) >= 100 ? WHOLE : FRACTIONAL).format(value);
const percent = (share) => `${Math.round(100 * share)}%`;
// Never 0% or 100%, which no estimate can be.
const chanceText = (chance) => (chance < 0.005 ? "under 1%" : percent(Math.min(chance, 0.99)));
const sum = (items, measure) => items.reduce((total, item) => total + measure(item), 0);
const plural = (noun) => noun + (/[sx]$/.test(noun) ? "es" : "s");
const counted = (count, noun) => `${number(count)} ${count === 1 ? noun : plural(noun)}`;
const joined = (nodes, separator) => nodes.flatMap((node, at) => (at ? [separator, node] : [node]));
const muted = (...children) => element("span", { class: "muted" }, children);
const bullets = (lines) =>
  element(
    "ul",
    {},
    lines.map((line) => element("li", {}, line)),
  );
const badge = (kind, text) => element("span", { class: `badge ${kind}` }, text);
