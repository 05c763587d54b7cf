// The report, as docs/report.schema.json describes it. A row is an index into a table's columns.

let report;
let words;
let changesByRank;

async function unpack(id) {
  const binary = atob(byId(id).textContent);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(
    new Response(bytes).body.pipeThrough(new DecompressionStream("deflate")),
  ).text();
}

async function loadReport() {
  ({ report, words } = JSON.parse(await unpack("packed-data")));
  changesByRank = new Map(report.changes?.rows.map((change) => [change.rank, change]));
}

const rowsOf = (table) => [...table.columns.name.keys()].filter((row) => table.columns.shown?.[row] ?? true);
const changeOf = (level, row) => (level === report.level ? changesByRank.get(row + 1) : undefined);
const labelOf = (metric) => report.definitions[metric].label;
const detailsAddress = (level, row) => `#${level}/${row + 1}`;

function nameLink(level, row, text = report.tables[level].columns.name[row]) {
  return element("a", { class: "name", href: detailsAddress(level, row) }, text);
}

/** The path and line, linked to the source if the repository is on GitHub or GitLab. */
function placeLink(level, row) {
  const { path, line } = report.tables[level].columns;
  const base = report.subject.source_url;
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

function predictorName(predictor) {
  const names = { powerlaw: "power law", kmeans: "k-means", xmeans: "x-means", size: "size" };
  return names[predictor] ?? predictor.toUpperCase();
}
