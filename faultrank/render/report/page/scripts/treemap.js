// The map of folders, and the list beside it that does the same by keyboard.

// The share of the ranking within which a row has each shade, from the palest.
const BANDS = [
  { within: 1, label: "lower half" },
  { within: 0.5, label: "top half" },
  { within: 0.25, label: "top quarter" },
  { within: 0.1, label: "top 10%" },
  { within: 0.02, label: "top 2%" },
];
const MOST_TILES = 350;
const MOST_DEPTH = 3;
const MOST_LISTED = 200;
const LETTER_WIDTH = 6.2;
let tiles = []; // those drawn, by plotly's id

const mapLevel = () => byId("map-level").value;
const isFolder = (node) => node.children !== undefined;
const sum = (nodes, measure) => nodes.reduce((total, node) => total + measure(node), 0);

async function setUpMap() {
  const legend = BANDS.map(({ label }, heat) => element("li", {}, swatch(heat), label));
  byId("map-legend").replaceChildren(...legend);
  byId("map-level").addEventListener("change", () => showFolder(mainFolder(buildTree())));
  await showFolder(mainFolder(buildTree()));
  byId("map-chart").on("plotly_treemapclick", ({ points }) => {
    choose(tiles[points[0].id]);
    return false; // plotly would zoom by itself, into tiles that were never drawn
  });
}

function buildTree() {
  const { columns, metrics } = report.tables[mapLevel()];
  const root = { name: report.subject.name, folders: new Map(), children: [] };
  columns.path.forEach((path, row) => {
    const parts = path.split("/");
    const name = mapLevel() === "file" ? parts.at(-1) : columns.name[row];
    const heat = BANDS.findLastIndex(({ within }) => row < within * columns.path.length);
    const leaf = {
      name,
      row,
      heat,
      lines: Math.max(metrics.sloc[row], 1),
      flagged: Number(columns.flagged[row]),
    };
    parts.slice(0, -1).reduce(subfolder, root).children.push(leaf);
  });
  return summarise(root);
}

/** The map starts inside a folder that holds nearly everything, such as `src`. */
function mainFolder(folder) {
  const main = folder.children.find(
    (child) => child.lines > 0.95 * folder.lines && child.flagged === folder.flagged,
  );
  return main && isFolder(main) ? mainFolder(main) : folder;
}

function subfolder(folder, name) {
  if (!folder.folders.has(name)) {
    folder.folders.set(name, { name, folders: new Map(), children: [] });
    folder.children.push(folder.folders.get(name));
  }
  return folder.folders.get(name);
}

/** Adds up a folder, and joins it with a subfolder that is all it holds. */
function summarise(folder) {
  while (folder.children.length === 1 && isFolder(folder.children[0])) {
    const [only] = folder.children;
    Object.assign(folder, { name: `${folder.name}/${only.name}`, children: only.children });
  }
  for (const child of folder.children) {
    child.parent = folder;
    if (isFolder(child)) summarise(child);
  }
  return Object.assign(folder, totalOf(folder.children));
}

function totalOf(nodes) {
  const lines = sum(nodes, (node) => node.lines);
  const heat = sum(nodes, (node) => node.heat * node.lines) / lines;
  return {
    lines,
    heat,
    flagged: sum(nodes, (node) => node.flagged),
    count: sum(nodes, (node) => node.count ?? 1),
  };
}

function choose(node) {
  if (node?.row !== undefined) location.hash = detailsAddress(mapLevel(), node.row);
  else if (node && isFolder(node)) showFolder(node);
}

function showFolder(folder) {
  const hadFocus = document.activeElement?.matches("#map button");
  const trail = [];
  for (let node = folder; node; node = node.parent) trail.unshift(node);
  const step = (node) =>
    element(
      "button",
      {
        type: "button",
        "aria-current": node === folder && "location",
        click: () => showFolder(node),
      },
      node.name,
    );
  byId("map-trail").replaceChildren(...joined(trail.map(step), "/"));
  showList(folder);
  if (hadFocus) byId("map-list").querySelector("button").focus();
  return draw(byId("map-chart"), () => treemap(folder));
}

function showList(folder) {
  const riskiestFirst = (a, b) =>
    b.flagged - a.flagged || (a.row ?? -1) - (b.row ?? -1) || b.lines - a.lines;
  const items = folder.children
    .toSorted(riskiestFirst)
    .slice(0, MOST_LISTED)
    .map((node) => {
      const content = [swatch(node.heat), nodeName(node), element("small", {}, describeNode(node))];
      return element(
        "li",
        {},
        element("button", { type: "button", click: () => choose(node) }, content),
      );
    });
  const rest = folder.children.length - items.length;
  if (rest)
    items.push(element("li", { class: "muted" }, `and ${number(rest)} more, in the table below`));
  byId("map-list").replaceChildren(...items);
  byId("map-list").scrollTop = 0;
}

const nodeName = (node) => node.name + (isFolder(node) ? "/" : "");
const swatch = (heat) =>
  element("span", { class: "swatch", style: `background: var(--heat-${Math.round(heat)})` });

function describeNode(node) {
  const standing = node.count
    ? `${node.flagged ? "◆ " : ""}${number(node.flagged)} of ${number(node.count)} flagged`
    : `${node.flagged ? "◆ " : ""}rank ${number(node.row + 1)}`;
  return `${standing} · ${counted(node.lines, "line")}`;
}

/** Opens the largest folders first, for as long as the tiles stay few enough to draw and to read. */
function layOut(folder) {
  const shown = [{ node: folder, depth: 0 }];
  const closed = [shown[0]];
  while (closed.length) {
    const tile = closed.sort((a, b) => a.node.lines - b.node.lines).pop();
    const children = withinLimit(tile.node.children);
    const isWorthOpening = tile.depth < MOST_DEPTH && tile.node.lines > folder.lines / 40;
    if (tile.depth && !(isWorthOpening && shown.length + children.length <= MOST_TILES)) continue;
    tile.isOpen = true;
    const inside = children.map((node) => ({
      node,
      depth: tile.depth + 1,
      parent: shown.indexOf(tile),
    }));
    shown.push(...inside);
    closed.push(...inside.filter(({ node }) => isFolder(node)));
  }
  return shown;
}

function withinLimit(nodes) {
  if (nodes.length <= MOST_TILES) return nodes;
  const largestFirst = nodes.toSorted((a, b) => b.lines - a.lines);
  const rest = largestFirst.splice(MOST_TILES - 1);
  return [...largestFirst, { name: `${number(rest.length)} smaller`, ...totalOf(rest) }];
}

function treemap(folder) {
  const shown = layOut(folder);
  const { clientWidth, clientHeight } = byId("map-chart");
  tiles = shown.map(({ node }) => node);
  const fill = ({ node, isOpen, depth }) =>
    colour(isOpen ? (depth % 2 ? "tint" : "card") : `heat-${Math.round(node.heat)}`);
  const ink = ({ node, isOpen }) =>
    colour(!isOpen && Math.round(node.heat) === 4 ? "on-heat-4" : "ink");
  const trace = {
    type: "treemap",
    ids: shown.map((_, at) => String(at)),
    parents: shown.map(({ parent }) => String(parent ?? "")),
    values: tiles.map((node) => node.lines),
    labels: shown.map((tile) => tileLabel(tile, (clientWidth * clientHeight) / folder.lines)),
    hovertext: tiles.map((node) => `${chartText(nodeName(node))}<br>${describeNode(node)}`),
    hoverinfo: "text",
    branchvalues: "total",
    textfont: { size: 12, color: shown.map(ink) },
    marker: {
      colors: shown.map(fill),
      line: { color: colour("card"), width: 1 },
      pad: { t: 20, r: 3, b: 3, l: 3 },
    },
    tiling: { pad: 1 },
    pathbar: { visible: false },
  };
  return {
    data: [trace],
    layout: { margin: { t: 0, r: 0, b: 0, l: 0 }, uniformtext: { minsize: 11, mode: "hide" } },
  };
}

function tileLabel({ node, isOpen, depth }, pixelsPerLine) {
  if (!depth) return `${describeNode(node)} in ${plural(mapLevel())}`;
  const mark = node.flagged ? `◆ ${node.count ? number(node.flagged) : `#${node.row + 1}`}` : "";
  if (isOpen) return `${chartText(nodeName(node))}  ${mark}`;
  const name =
    node.count || mapLevel() === "file" ? nodeName(node) : node.name.split(/::|\./).at(-1);
  // Plotly hides a label that does not fit, so it is wrapped to the side of a squarish tile.
  const side = Math.sqrt(node.lines * pixelsPerLine);
  const letters = (0.8 * side - 6) / LETTER_WIDTH;
  const lines = wrapped(name, letters);
  const fits =
    lines.length <= Math.min(3, side / 24) && lines.every((line) => line.length <= letters + 1);
  return [...(fits ? lines.map(chartText) : []), mark].filter(Boolean).join("<br>");
}

/** Breaks a name between its words, as in `PosixWritable`, `File`. */
function wrapped(name, width) {
  const lines = [""];
  for (const word of name.split(/(?<=[a-z])(?=[A-Z])|(?<=.{2})(?=[A-Z][a-z])|(?<=[_/])/)) {
    if (lines.at(-1) && lines.at(-1).length + word.length > width) lines.push(word);
    else lines[lines.length - 1] += word;
  }
  return lines;
}
