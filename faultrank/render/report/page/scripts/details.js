// The panel with all that is known of the definition that the state names.

function setUpDetails() {
  const dialog = byId("details");
  // A click is also what ends a drag from inside, or a double click on the name that opened it.
  let [beganOutside, last] = [false, {}];
  addEventListener("mousedown", ({ target, detail, x, y }) => {
    const isSecond = detail > 1 || (target !== last.target && x === last.x && y === last.y);
    [beganOutside, last] = [target === dialog && !isSecond, { target, x, y }];
  });
  dialog.addEventListener(
    "click",
    ({ target }) => beganOutside && target === dialog && dialog.close(),
  );
  dialog.addEventListener("close", () => !dialog.open && state.open && leavePanel());
}

function showDetails() {
  const dialog = byId("details");
  if (!Object.hasOwn(report.tables, state.open)) return dialog.close();
  const row = rowsNamed(state)[(state.nth || 1) - 1] ?? successor();
  refill("details", row === undefined ? absence() : details(state.open, row));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  byId("close").focus();
}

/** The change since the baseline to what had the state's name and path. */
const changeOfNamed = () =>
  state.open === report.level && !state.parameters && !state.nth
    ? report.changes?.rows.find((one) => one.old_name === state.name && one.old_path === state.path)
    : undefined;

const successor = () => (changeOfNamed()?.rank ? changeOfNamed().rank - 1 : undefined);

function panel(title, place, ...content) {
  const click = ({ detail }) => detail < 2 && byId("details").close();
  const heading = element("div", {}, element("h2", { id: "details-name" }, title), place);
  const header = element("header", {}, heading, element("button", { id: "close", click }, "Close"));
  return element("article", {}, header, content);
}

function absence() {
  const { open: level, name, path, parameters } = state;
  const change = changeOfNamed();
  const fate = change
    ? `It is ${change.why || "gone"} since ${report.changes.since}.`
    : "It is gone, or has another name or place.";
  const others = (namesakes(level).get(name) ?? []).map((row) =>
    element("li", {}, nameLink(level, row), placeLink(level, row)),
  );
  return panel(
    name + parameters,
    muted(path),
    element("p", { class: "empty" }, `This report has no such ${level}. ${fate}`),
    others.length > 0 && part("Others of that name", element("ul", { class: "plain" }, others)),
  );
}

function details(level, row) {
  const table = report.tables[level];
  const { name, parameters, reasons } = table.columns;
  const rank = `Rank ${number(row + 1)} of ${counted(name.length, level)} `;
  const parts = [factsPart, changePart, methodsPart, commitsPart, peoplePart, trendPart];
  parts.push(couplingPart, groupsPart, metricsPart, votesPart);
  return panel(
    [name[row], parameters && muted(` (${parameters[row]})`)],
    placeLink(level, row),
    element("p", {}, rank, joined(badges(level, row), " ")),
    bullets(reasons[row]),
    parts.map((part) => part(table, row, level)),
  );
}
