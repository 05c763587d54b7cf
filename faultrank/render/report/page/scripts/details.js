// The panel with all that is known of one row. Its address is #LEVEL/RANK.

function setUpDetails() {
  const dialog = byId("details");
  dialog.addEventListener("click", (event) => event.target === dialog && closeDetails());
  dialog.addEventListener("keydown", (event) => event.key === "Escape" && closeDetails());
  dialog.addEventListener("cancel", closeDetails); // as by a phone's gesture
  addEventListener("hashchange", showAddressedRow);
  showAddressedRow();
}

function closeDetails() {
  byId("details").close();
  discardCharts(byId("details"));
  // Otherwise a second click on the same name would change nothing.
  if (addressedRow()) history.replaceState(null, "", "#");
}

function addressedRow() {
  const [, level, rank] = location.hash.match(/^#(class|function|file)\/(\d+)$/) ?? [];
  return report.tables[level]?.columns.name[rank - 1] === undefined ? null : [level, rank - 1];
}

function showAddressedRow() {
  const [dialog, addressed] = [byId("details"), addressedRow()];
  discardCharts(dialog);
  if (!addressed) return dialog.close();
  dialog.replaceChildren(details(...addressed));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  dialog.querySelector("button").focus();
}

function details(level, row) {
  const table = report.tables[level];
  const { name, parameters, reasons } = table.columns;
  const title = element(
    "h2",
    { id: "details-name" },
    name[row],
    parameters && muted(` (${parameters[row]})`),
  );
  const close = element("button", { type: "button", click: closeDetails }, "Close");
  const parts = [
    changePart,
    methodsPart,
    trendPart,
    couplingPart,
    groupsPart,
    commitsPart,
    votesPart,
    metricsPart,
  ];
  return element(
    "article",
    {},
    element("header", {}, element("div", {}, title, placeLink(level, row)), close),
    element(
      "p",
      {},
      `Rank ${number(row + 1)} of ${counted(name.length, level)} `,
      joined(badges(level, row), " "),
    ),
    bullets(reasons[row]),
    parts.map((part) => part(table, row, level)),
  );
}
