// Which rows the state chooses. The map, its list, the table and the distributions all show these.

const shownRows = remembered((level) => {
  const { name, shown } = report.tables[level].columns;
  return [...name.keys()].filter((row) => shown?.[row] ?? true);
});

/** Riskiest first. */
function selectRows({ level, folder, smaller, find, show }) {
  const table = report.tables[level];
  const tests = termsOf(find).map((term) => testFor(term, level));
  if (folder) tests.push((row) => filesOf(table, row).some((file) => file.startsWith(folder)));
  if (show === "flagged") tests.push((row) => table.columns.flagged[row]);
  else if (Object.hasOwn(filtersOf(level), show) && show !== "all")
    tests.push((row) => changeOf(level, row)?.verdict === show);
  const rows = shownRows(level).filter((row) => tests.every((test) => test(row)));
  if (!smaller) return rows;
  return rowsIn(treeOf(table, rows, folder).children.filter((item) => item.lines <= smaller));
}

function filtersOf(level) {
  const { gone, left_out, ...verdicts } = words.verdicts;
  return {
    all: "all",
    flagged: "flagged",
    ...(report.changes && level === report.level && verdicts),
  };
}

/** `engine.py::Engine`, as pytest writes it, is two terms. */
const termsOf = (find) =>
  find
    .toLowerCase()
    .replaceAll("\\", "/")
    .split(/\s+|(?<=\.\w+):+(?=[a-z_~])/)
    .map((term) => term.replace(/^\.\/|\(\)$/g, ""))
    .filter(Boolean);

function testFor(term, level) {
  const [, file, line] = term.match(/^(.+?):(\d+)(?::\d*)*$/) ?? [];
  if (line) return lineTest(file, Number(line), level);
  const texts = searchTexts(level);
  if (!term.includes("/")) return (row) => texts[row].includes(term);
  // `db/` is the folder at the top if there is one, and never `leveldb/`.
  const starts = [`\n/${term}`, `/${term}`, `\n${term}`, term];
  const start = starts.find((start) => searchTexts("file").some((text) => text.includes(start)));
  return (row) => texts[row].includes(start ?? term);
}

/** A row's name with its module before it, its files and its owners, each on a line. */
const searchTexts = remembered((level) => {
  const table = report.tables[level];
  const moduleOf = remembered((path) =>
    path.replace(/(\/__init__)?\.\w+$/, "").replaceAll("/", "."),
  );
  return table.columns.name.map((name, row) => {
    const qualified = moduleOf(table.columns.path[row]) + (level === "file" ? "" : `.${name}`);
    const lines = [qualified, ...filesOf(table, row).map((file) => `/${file}`)];
    return [...lines, ...(table.columns.owners?.[row] ?? [])].join("\n").toLowerCase();
  });
});

/** A traceback's path may be longer than ours, and a person's shorter. */
function lineTest(file, number, level) {
  const isMeant = remembered((path) => {
    const [ours, theirs] = [`/${path.toLowerCase()}`, `/${file}`];
    return ours.endsWith(theirs) || theirs.endsWith(ours);
  });
  const holds = ({ columns: { path, line, end_line } }, row) =>
    line[row] <= number && number <= (end_line ?? line)[row] && isMeant(path[row]);
  const table = report.tables[level];
  return (row) =>
    holds(table, row) ||
    table.structure?.methods[row].some((method) => holds(report.tables.function, method));
}

/** The rows as leaves below `folder`, each in the folder that has most of its code. */
function treeOf(table, rows, folder) {
  const emptyNode = (path, parent) => ({ path, parent, children: [], rows: [], lines: 0 });
  const root = emptyNode(folder);
  const nodeAt = remembered((path) => {
    if (path.length <= folder.length) return root;
    const node = emptyNode(path, nodeAt(folderOf(path.slice(0, -1))));
    node.parent.children.push(node);
    return node;
  });
  const homeOf = remembered((file) => nodeAt(folderOf(file)));
  for (const row of rows) {
    const home = homeOf(filesOf(table, row).find((file) => file.startsWith(folder)));
    const lines = Math.max(table.metrics.sloc[row], 1);
    home.children.push({ rows: [row], lines });
    for (let node = home; node; node = node.parent) {
      node.rows.push(row);
      node.lines += lines;
    }
  }
  return root;
}

const folderOf = (path) => path.slice(0, path.lastIndexOf("/") + 1);
const rowsIn = (nodes) => nodes.flatMap((node) => node.rows).sort((a, b) => a - b);
