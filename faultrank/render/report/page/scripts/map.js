// The map of the chosen rows, and the list beside it, which also serves the keyboard.

const FOLDER = { heading: 18, border: 3, leastWidth: 90, leastHeight: 70 };
const LINE_HEIGHT = 14;
const RISKIEST_LISTED = 6;
const UNKNOWN = 5; // the shade after the five of a scale

/** The ways to shade a level's rows. `heat` gives a row's place in `legend`, the palest first. */
function shadesOf({ columns: { name, coverage }, own }) {
  const risk = {
    label: "rank",
    legend: ["lower half", "top half", "top quarter", "top 10%", "top 2%"],
    heat: (row) => [1, 0.5, 0.25, 0.1, 0.02].findLastIndex((share) => row < share * name.length),
  };
  const fixes = knowsFixes(own) && {
    label: "past fixes",
    legend: [`no fix in ${words.years} years`, "1 fix", "2", "3 to 5", "6 or more"],
    heat: (row) => [0, 1, 2, 3, 6].findLastIndex((least) => own.past_fixes[row] >= least),
  };
  const tested = coverage && {
    label: "coverage",
    legend: ["tests run 90% of lines", "75%", "50%", "25%", "less", "unknown"],
    heat: (row) =>
      coverage[row] === null
        ? UNKNOWN
        : [0.9, 0.75, 0.5, 0.25, 0].findIndex((least) => coverage[row] >= least),
  };
  return { risk, ...(fixes && { fixes }), ...(tested && { coverage: tested }) };
}

function showMap(rows) {
  const table = report.tables[state.level];
  const shades = Object.entries(shadesOf(table));
  offer("shade", Object.fromEntries(shades.map(([key, { label }]) => [key, label])));
  const { legend, heat } = shadesOf(table)[byId("shade").value];
  const map = { table, heat };
  const box = { width: byId("tiles").clientWidth, height: byId("tiles").clientHeight };
  const tree = treeOf(table, rows, state.folder);
  refill(
    "legend",
    legend.map((label, at) => element("li", {}, swatch(at), label)),
  );
  refill("tiles", rows.length > 0 && box.width > 0 && drawFolder(map, tree, box));
  refill("list", riskiestList(map, rows), folderList(table, rows, firstChoice(tree).path));
  byId("list").scrollTop = 0;
}

const swatch = (heat) => element("span", { class: `swatch heat-${heat}` });
const placed = ({ x, y, width, height }) =>
  `left:${x}px;top:${y}px;width:${width}px;height:${height}px;`;

/** A folder that holds nothing but another is shown as one with it. */
const joinedDown = (node) =>
  node.children.length === 1 && node.children[0].children ? joinedDown(node.children[0]) : node;

function drawFolder(map, folder, box) {
  return tilesOf(folder, box, (row) => map.table.columns.flagged[row]).map((tile) => {
    const { smaller, rows, children } = tile.node;
    if (smaller) {
      const name = `${tile.needsLabel ? "of " : ""}${number(rows.length)} smaller`;
      return groupTile(map, tile, name, folderAddress(folder.path, String(smaller)));
    }
    if (!children) return rowTile(map, tile);
    const node = joinedDown(tile.node);
    const [name, href] = [node.path.slice(folder.path.length), folderAddress(node.path)];
    if (tile.width < FOLDER.leastWidth || tile.height < FOLDER.leastHeight)
      return groupTile(map, tile, name, href);
    const inner = {
      x: FOLDER.border,
      y: FOLDER.heading,
      width: tile.width - 2 * FOLDER.border,
      height: tile.height - FOLDER.heading - FOLDER.border,
    };
    return element(
      "div",
      { class: "folder", style: placed(tile) },
      element("a", { href, title: node.path, tabindex: -1 }, element("span", {}, name), mark(rows)),
      element("div", { style: placed(inner) }, drawFolder(map, node, inner)),
    );
  });
}

const mark = (rows) => countFlagged(rows) > 0 && element("b", {}, `◆${number(countFlagged(rows))}`);
const lastPart = (name) => name.split(state.level === "file" ? "/" : /::|\./).at(-1);
/** Lets a name wrap between its words, as in `PosixWritable`, `File`. */
const breakable = (name) =>
  name.split(/(?<=[a-z])(?=[A-Z])|(?<=\w[_/])/).map((word) => [word, element("wbr")]);

/** It shows as many whole lines of the label as fit. */
function labelledTile(tile, attributes, label) {
  const style = `max-height:${Math.floor((tile.height - 4) / LINE_HEIGHT) * LINE_HEIGHT}px`;
  const text = holdsLabel(tile) && element("div", { style }, label);
  return element("a", { ...attributes, tabindex: -1 }, text);
}

function rowTile({ table, heat }, tile) {
  const [[row], lines] = [tile.node.rows, tile.node.lines];
  const { name, flagged } = table.columns;
  const attributes = {
    class: `tile heat-${heat(row)}${flagged[row] ? " flagged" : ""}`,
    style: placed(tile),
    href: addressOf(identityOf(state.level, row)),
    title: `${name[row]}: rank ${number(row + 1)}, ${counted(lines, "line")}`,
  };
  const label = [flagged[row] && element("b", {}, `#${row + 1} `), breakable(lastPart(name[row]))];
  return labelledTile(tile, attributes, label);
}

/** It is striped by its rows' shades, in proportion to their lines, so that none is averaged away. */
function groupTile({ table, heat }, tile, name, href) {
  const { rows } = tile.node;
  const lines = [0, 0, 0, 0, 0, 0];
  for (const row of rows) lines[heat(row)] += Math.max(table.metrics.sloc[row], 1);
  let below = 0;
  const stripes = [4, 3, 2, 1, 0, UNKNOWN].map(
    (at) => `var(--heat-${at}) 0 ${(100 * (below += lines[at])) / tile.node.lines}%`,
  );
  const riskiest = `#${rows[0] + 1} ${lastPart(table.columns.name[rows[0]])}`;
  const attributes = {
    class: `tile group${tile.needsLabel ? " flagged" : ""}`,
    style: `${placed(tile)}background:linear-gradient(to top,${stripes})`,
    href,
    title: `${tile.node.path ?? "The smaller ones"}: ${flaggedOf(rows, state.level)}. The riskiest is ${riskiest}`,
  };
  const label = [
    element("span", {}, mark(rows), " ", breakable(name)),
    tile.needsLabel && element("small", {}, riskiest),
  ];
  return labelledTile(tile, attributes, label);
}

const listItem = (link, note) => element("li", {}, link, element("small", {}, note));
const titledList = (id, title, items) =>
  items.length > 0 && [element("h3", {}, title), element("ul", { id, class: "plain" }, items)];

function riskiestList({ table, heat }, rows) {
  const items = rows.slice(0, RISKIEST_LISTED).map((row) => {
    const note = [`rank ${number(row + 1)}`, ...table.columns.reasons[row].slice(0, 1)];
    return listItem([swatch(heat(row)), nameLink(state.level, row)], note.join(" · "));
  });
  const rest = rows.length - items.length;
  const more = element("a", { href: "#all" }, `and ${number(rest)} more, in the table`);
  return titledList("riskiest-here", "Riskiest here", rest ? [...items, listItem(more)] : items);
}

/** Each subfolder with what choosing it gives: the rows that have any code in it. */
function folderList(table, rows, folder) {
  const subfolderOf = remembered((file) =>
    file.startsWith(folder) ? file.slice(0, file.indexOf("/", folder.length) + 1) : "",
  );
  const lists = new Map();
  for (const row of rows) {
    for (const subfolder of filesOf(table, row).map(subfolderOf)) {
      const list = lists.get(subfolder) ?? lists.set(subfolder, []).get(subfolder);
      if (list.at(-1) !== row) list.push(row);
    }
  }
  lists.delete("");
  const items = [...lists].map(([subfolder, list]) =>
    listItem(
      element("a", { href: folderAddress(subfolder) }, subfolder.slice(state.folder.length)),
      `${flaggedOf(list, state.level)}, from rank ${number(list[0] + 1)}`,
    ),
  );
  return titledList("folders", "Folders", items);
}

/** Where the paths first part: there is no choice to make in a project that is all in `src/`. */
function firstChoice(tree) {
  const node = joinedDown(tree);
  return node === tree || node.children.some((child) => child.children) ? node : node.parent;
}
