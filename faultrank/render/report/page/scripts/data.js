// The report, as docs/report.schema.json describes it. A row is an index into a table's columns.

let report;
let words;
let changesByRank;
let editedPaths;
let allTables; // a promise: the page is usable before the other levels are unpacked

async function unpack(node) {
  const binary = atob(node.textContent);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

/** Tables come in parts, so that input is handled between one and the next. */
async function loadTables(selector) {
  for (const node of document.querySelectorAll(selector))
    Object.assign(report.tables[node.dataset.level], await unpack(node));
}

async function loadReport() {
  ({ report, words } = await unpack(byId("packed-data")));
  changesByRank = new Map(report.changes?.rows.map((change) => [change.rank, change]));
  editedPaths = new Set(report.subject.edited);
  await loadTables(`script[data-level=${report.level}]`);
  allTables = loadTables(`script[data-level]:not([data-level=${report.level}])`);
}

/** Works out the answer for each key once. */
function remembered(answer) {
  const known = new Map();
  return (key) => known.get(key) ?? known.set(key, answer(key)).get(key);
}

const changeOf = (level, row) => (level === report.level ? changesByRank.get(row + 1) : undefined);
const labelOf = (metric) => report.definitions[metric].label;
const meaningOf = (metric) =>
  words.meanings[metric] ??
  report.definitions[metric].definition.replace(/`(\w+)`/g, (_, name) =>
    name in report.definitions ? labelOf(name) : name,
  );

/** A C++ class may be written in several. The one with most of its code is first. */
const filesOf = (table, row) => table.structure?.files?.[row] ?? [table.columns.path[row]];

/** A history of bulk imports tells of no fix, which is not to say that there were none. */
const knowsFixes = (own) => own?.past_fixes.some(Boolean);

/** What history and tests say of a level's rows, as far as it is known. */
function factsOf({ columns, own, work }) {
  const facts = {
    chance: [columns.chance, chanceText],
    past_fixes: [knowsFixes(own) && own.past_fixes],
    own_commits: [own?.own_commits],
    commits: [!own && work?.this_year],
    coverage: [columns.coverage, percent],
  };
  return Object.entries(facts)
    .filter(([, [values]]) => values)
    .map(([key, [values, format = number]]) => ({ key, values, format, ...words.facts[key] }));
}

function nameLink(level, row, text = report.tables[level].columns.name[row]) {
  return element("a", { class: "name", href: addressOf(identityOf(level, row)) }, text);
}

/** The path and line, linked to the source if the host has the file as it was read. */
function placeLink(level, row) {
  const { path, line } = report.tables[level].columns;
  const base = !editedPaths.has(path[row]) && report.subject.source_url;
  const href =
    base && `${base}${path[row].split("/").map(encodeURIComponent).join("/")}#L${line[row]}`;
  const text = element("bdi", {}, `${path[row]}:${line[row]}`);
  return element(href ? "a" : "span", { class: "place", href, title: path[row] }, text);
}

function badges(level, row) {
  const change = changeOf(level, row);
  return [
    report.tables[level].columns.flagged[row] && badge("flagged", "flagged"),
    change && badge(change.verdict, words.verdicts[change.verdict]),
  ].filter(Boolean);
}

/** The predictors with thresholds. CLAMI and CLAMI+ have the same ones, and are given once. */
function thresholdSets(table) {
  const sets = new Map();
  for (const [predictor, { thresholds }] of Object.entries(table.votes)) {
    const key = JSON.stringify(thresholds);
    if (key !== "{}" && !sets.has(key))
      sets.set(key, { predictor: predictorName(predictor), thresholds });
  }
  return [...sets.values()];
}

const predictorName = (predictor) => words.predictors[predictor] ?? predictor.toUpperCase();
