// The controls that set the state, and the line that says what it chooses.

function setUpToolbar() {
  const on = (id, type, changes) =>
    byId(id).addEventListener(type, ({ target }) => changeView(changes(target)));
  on("find", "input", ({ value }) => ({ find: value, smaller: "" }));
  on("level", "change", ({ value }) => ({ level: value, smaller: "" }));
  on("show", "change", ({ value }) => ({ show: value }));
  on("shade", "change", ({ value }) => ({ shade: value, page: state.page }));
  on("metrics", "change", ({ checked }) => ({
    metrics: checked ? "all" : "main",
    page: state.page,
  }));
}

/** Fills a menu with labels by value. If the state's value is not among them, the first holds. */
function offer(id, labels) {
  const option = ([value, label]) =>
    element("option", { value, selected: value === state[id] }, label);
  refill(id, Object.entries(labels).map(option));
}

function showToolbar(rows) {
  if (byId("find").value !== state.find) byId("find").value = state.find;
  byId("level").value = state.level;
  byId("metrics").checked = state.metrics === "all";
  offer("show", filtersOf(state.level));
  refill("trail", joined(trail(), " / "));
  refill("matches", rows.length ? flaggedOf(rows, state.level) : elsewhere());
}

function trail() {
  const folders = [...`/${state.folder}`.matchAll(/\//g)].map(({ index }) =>
    state.folder.slice(0, index),
  );
  const step = (folder) =>
    element(
      "a",
      { href: folderAddress(folder), "aria-current": folder === state.folder && "location" },
      folder.split("/").at(-2) ?? report.subject.name,
    );
  const smaller = state.smaller && `items of up to ${counted(Number(state.smaller), "line")}`;
  return [...folders.map(step), smaller].filter(Boolean);
}

function countFlagged(rows) {
  const { flagged } = report.tables[state.level].columns;
  return sum(rows, (row) => flagged[row]);
}

const flaggedOf = (rows, level) =>
  `${counted(rows.length, level)}, ${number(countFlagged(rows))} flagged`;

/** Nothing matches here: so which level has it or, failing that, does the whole project? */
function elsewhere() {
  const offers = (changes, where) =>
    Object.keys(report.tables).flatMap((level) => {
      const found = selectRows({ ...state, ...changes, level }).length;
      const href = viewAddress({ ...changes, level });
      return found ? [element("a", { href }, counted(found, level) + where)] : [];
    });
  const near = state.find ? offers({ smaller: "" }, "") : [];
  const whole = { folder: "", smaller: "", show: "all" };
  const links = near.length || !state.find ? near : offers(whole, " in the whole project");
  return [`No ${state.level} matches.`, links.length > 0 && [" See ", joined(links, " or "), "."]];
}
