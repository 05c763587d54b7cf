// The table of the chosen rows, a page at a time. `state.sort` is a column, after "-" if it falls.

const PAGE_ROWS = 15;

const sortedBy = () => state.sort.replace(/^-/, "");

function tableColumns(table) {
  const others = state.metrics === "all" ? Object.keys(table.metrics) : [];
  const metrics = [...new Set([...table.main_metrics, ...others])].map((key) => ({
    key,
    values: table.metrics[key],
    format: number,
    label: labelOf(key),
    definition: meaningOf(key),
  }));
  return [...factsOf(table), ...metrics];
}

/** Ties keep the order of risk, and what is unknown comes last. */
function sorted(rows, names, columns) {
  const sign = state.sort.startsWith("-") ? -1 : 1;
  const values = columns.find(({ key }) => key === sortedBy())?.values;
  const byValue = (a, b) =>
    (values[a] === null) - (values[b] === null) || sign * (values[a] - values[b]);
  if (sortedBy() === "name") {
    const keys = names.map((name) => name.toLowerCase());
    return rows.toSorted((a, b) => sign * ((keys[a] > keys[b]) - (keys[a] < keys[b])));
  }
  return values ? rows.toSorted(byValue) : state.sort === "-rank" ? rows.toReversed() : rows;
}

function showTable(rows) {
  const table = report.tables[state.level];
  const [columns, pages] = [tableColumns(table), Math.ceil(rows.length / PAGE_ROWS)];
  const page = Math.max(1, Math.min(parseInt(state.page) || 1, pages));
  const first = (page - 1) * PAGE_ROWS;
  const shown = sorted(rows, table.columns.name, columns).slice(first, first + PAGE_ROWS);
  const head = [
    headCell({ key: "rank", label: "rank" }, "number"),
    headCell({ key: "name", label: "name" }, "identity"),
    element("th", { scope: "col" }, "status"),
    table.columns.owners && element("th", { scope: "col" }, "owners"),
    columns.map((column) => headCell(column, "number")),
  ];
  refill(
    "table",
    element("thead", {}, element("tr", {}, head)),
    element(
      "tbody",
      {},
      shown.map((row) => bodyRow(table, row, columns)),
    ),
  );
  revealSortedColumn();
  const range = `${number(first + 1)}–${number(first + shown.length)}`;
  refill("count", rows.length ? `${range} of ${counted(rows.length, state.level)}` : elsewhere());
  refill("pager", pageButton("Previous", page - 1, pages), pageButton("Next", page + 1, pages));
  const meaning = ({ label, definition }) =>
    element("li", {}, element("b", {}, label), " ", definition);
  refill("meanings", columns.map(meaning));
}

function revealSortedColumn() {
  const [frame, cell] = [byId("table").parentNode, byId("table").querySelector("[aria-sort]")];
  if (cell)
    frame.scrollLeft = Math.max(
      frame.scrollLeft,
      cell.offsetLeft + cell.offsetWidth - frame.clientWidth,
    );
}

function pageButton(label, page, pages) {
  const exists = 1 <= page && page <= pages;
  const click = () => exists && changeView({ page: String(page) });
  // Not `disabled`, which would drop the keyboard's focus on the last page.
  return element(
    "button",
    { id: label.toLowerCase(), click, "aria-disabled": `${!exists}` },
    label,
  );
}

function headCell({ key, label, definition }, kind) {
  const [isSorted, isFalling] = [key === sortedBy(), state.sort.startsWith("-")];
  const fallsNext = isSorted ? !isFalling : !["rank", "name", "coverage"].includes(key);
  const click = () => changeView({ sort: (fallsNext ? "-" : "") + key });
  return element(
    "th",
    {
      scope: "col",
      class: kind,
      "aria-sort": isSorted && (isFalling ? "descending" : "ascending"),
    },
    element("button", { id: `sort-${key}`, title: definition, click }, label),
  );
}

function bodyRow({ columns: { owners } }, row, columns) {
  const figure = (text) => element("td", { class: "number" }, text);
  return element(
    "tr",
    {},
    figure(number(row + 1)),
    element("td", { class: "identity" }, nameLink(state.level, row), placeLink(state.level, row)),
    element("td", { class: "status" }, badges(state.level, row)),
    owners && element("td", {}, owners[row].join(" ")),
    columns.map(({ values, format }) => figure(values[row] === null ? "–" : format(values[row]))),
  );
}
