// The panel with all that is known of one row. Its address is #LEVEL/RANK.

function setUpDetails() {
  const dialog = byId("details");
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  dialog.addEventListener("close", () => {
    if (dialog.open) return; // it has been opened again since
    discardCharts(dialog);
    // Otherwise a second click on the same name would change nothing.
    if (addressedRow()) history.replaceState(null, "", "#");
  });
  addEventListener("hashchange", showAddressedRow);
  showAddressedRow();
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
  const close = element(
    "button",
    { type: "button", click: () => byId("details").close() },
    "Close",
  );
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
    element(
      "ul",
      {},
      reasons[row].map((reason) => element("li", {}, reason)),
    ),
    parts.map((part) => part(table, row, level)),
  );
}
