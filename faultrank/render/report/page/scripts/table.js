// The table of all classes, functions or files, a page at a time.

const PAGE_ROWS = 15;
const view = { sort: "rank", isDescending: false, page: 0, rows: [] };
const searchTexts = {};

const tableLevel = () => byId("table-level").value;

function setUpTable() {
  byId("table-level").addEventListener("change", changeLevel);
  byId("table-query").addEventListener("input", selectRows);
  byId("table-show").addEventListener("change", selectRows);
  byId("table-every-metric").addEventListener("change", selectRows);
  byId("table-previous").addEventListener("click", () => turnPage(-1));
  byId("table-next").addEventListener("click", () => turnPage(1));
  for (const link of document.querySelectorAll("[data-show]")) {
    link.addEventListener("click", () => {
      byId("table-level").value = report.level;
      byId("table-query").value = "";
      offerFilters(link.dataset.show);
      selectRows();
    });
  }
  changeLevel();
}

function changeLevel() {
  offerFilters(byId("table-show").value);
  selectRows();
}

function offerFilters(wanted) {
  const hasChanges = report.changes && tableLevel() === report.level;
  const verdicts = Object.entries(hasChanges ? words.verdicts : {}).filter(
    ([verdict]) => verdict !== "gone",
  );
  const options = [["all", "all"], ["flagged", "flagged"], ...verdicts];
  byId("table-show").replaceChildren(
    ...options.map(([value, text]) =>
      element("option", { value, selected: value === wanted }, text),
    ),
  );
}

function tableColumns() {
  const table = report.tables[tableLevel()];
  const others = byId("table-every-metric").checked ? Object.keys(table.metrics) : [];
  const metrics = [...new Set([...table.main_metrics, ...others])].map((key) => ({
    key,
    label: labelOf(key),
    help: `${key}: ${report.definitions[key].definition}`,
    values: table.metrics[key],
  }));
  const commits = table.work
    ? [{ key: "commits", label: "commits this year", values: table.work.this_year }]
    : [];
  return [...metrics, ...commits];
}

/** Each word of the query must be in the name or the path. Ties keep the order of risk. */
function selectRows() {
  const level = tableLevel();
  const { name, path, flagged } = report.tables[level].columns;
  const terms = byId("table-query").value.toLowerCase().split(/\s+/).filter(Boolean);
  if (terms.length)
    searchTexts[level] ??= name.map((text, row) => `${text} ${path[row]}`.toLowerCase());
  const show = byId("table-show").value;
  const isShown = (row) =>
    show === "all" || (show === "flagged" ? flagged[row] : changeOf(level, row)?.verdict === show);
  const matches = (row) => terms.every((term) => searchTexts[level][row].includes(term));
  const compare = comparison(name);
  view.rows = rowsOf(report.tables[level]).filter((row) => isShown(row) && matches(row));
  view.rows.sort(view.isDescending ? (a, b) => compare(b, a) : compare);
  view.page = 0;
  showPage();
}

function comparison(names) {
  const values = tableColumns().find((column) => column.key === view.sort)?.values;
  if (values) return (a, b) => values[a] - values[b];
  if (view.sort === "name") {
    const { compare } = new Intl.Collator("en");
    return (a, b) => compare(names[a], names[b]);
  }
  if (view.sort !== "rank") Object.assign(view, { sort: "rank", isDescending: false }); // its column went
  return (a, b) => a - b;
}

function sortBy(key) {
  view.isDescending = key === view.sort ? !view.isDescending : key !== "rank" && key !== "name";
  view.sort = key;
  selectRows();
  byId("table").querySelector("[aria-sort] button").focus();
}

const hasPage = (page) => page >= 0 && page * PAGE_ROWS < view.rows.length;

function turnPage(step) {
  if (!hasPage(view.page + step)) return;
  view.page += step;
  showPage();
}

function showPage() {
  const [level, columns, first] = [tableLevel(), tableColumns(), view.page * PAGE_ROWS];
  const rows = view.rows.slice(first, first + PAGE_ROWS);
  const head = [
    headCell({ key: "rank", label: "rank" }, "number"),
    headCell({ key: "name", label: "name" }, "identity"),
    element("th", { scope: "col" }, "status"),
    columns.map((column) => headCell(column, "number")),
  ];
  byId("table").replaceChildren(
    element("thead", {}, element("tr", {}, head)),
    element(
      "tbody",
      {},
      rows.map((row) => bodyRow(level, row, columns)),
    ),
  );
  byId("table-count").textContent = rows.length
    ? `${number(first + 1)}–${number(first + rows.length)} of ${counted(view.rows.length, level)}`
    : `No ${level} matches.`;
  // Not `disabled`, which would drop the keyboard's focus on the last page.
  byId("table-previous").setAttribute("aria-disabled", !hasPage(view.page - 1));
  byId("table-next").setAttribute("aria-disabled", !hasPage(view.page + 1));
}

function headCell({ key, label, help }, kind) {
  const order = key === view.sort && (view.isDescending ? "descending" : "ascending");
  const button = element(
    "button",
    { type: "button", title: help, click: () => sortBy(key) },
    label,
  );
  return element("th", { scope: "col", class: kind, "aria-sort": order }, button);
}

function bodyRow(level, row, columns) {
  const figure = (value) => element("td", { class: "number" }, number(value));
  return element(
    "tr",
    {},
    figure(row + 1),
    element("td", { class: "identity" }, nameLink(level, row), placeLink(level, row)),
    element("td", { class: "status" }, badges(level, row)),
    columns.map(({ values }) => figure(values[row])),
  );
}
