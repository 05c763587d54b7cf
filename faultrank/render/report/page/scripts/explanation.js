// The parts of the panel of details. A part that has nothing to say gives null or false.

const METHODS_SHOWN = 8;
const NAMES_SHOWN = 12;

const part = (title, ...content) => element("section", {}, element("h3", {}, title), content);
const more = (title, content) => element("details", {}, element("summary", {}, title), content);

/** The first few, and a button that puts the rest in its place. */
function someOf(links) {
  const rest = links.slice(NAMES_SHOWN);
  const reveal = ({ target }) => {
    target.replaceWith(element("span", {}, joined(rest, ", ")));
    rest[0].focus();
  };
  const button = element(
    "button",
    { type: "button", click: reveal },
    `${number(rest.length)} more`,
  );
  return joined([...links.slice(0, NAMES_SHOWN), ...(rest.length ? [button] : [])], ", ");
}

function methodLink(owner, method) {
  const name = report.tables.function.columns.name[method];
  return nameLink(
    "function",
    method,
    name.startsWith(owner) ? name.slice(owner.length).replace(/^[:.]+/, "") : name,
  );
}

function changePart(table, row, level) {
  const change = changeOf(level, row);
  if (!change?.old_rank) return null;
  const hasMoved = change.old_name !== change.name || change.old_path !== change.path;
  const lines = [
    ...(hasMoved ? [`was ${change.old_name} in ${change.old_path}`] : []),
    `rank ${number(change.old_rank)} → ${number(change.rank)}`,
    ...Object.entries(change.metrics).map(
      ([name, pair]) => `${labelOf(name)} ${pair.map(number).join(" → ")}`,
    ),
  ];
  return part(`Since ${report.changes.since}`, bullets(lines));
}

function methodsPart(table, row) {
  const methods = table.structure?.methods[row] ?? [];
  if (!methods.length) return null;
  const { cc, sloc } = report.tables.function.metrics;
  const cells = (at) => [
    methodLink(table.columns.name[row], at),
    cc[at],
    sloc[at],
    placeLink("function", at),
  ];
  const list = (rows) => simpleTable(["method", "complexity", "lines", "place"], rows.map(cells));
  const rest = methods.slice(METHODS_SHOWN);
  return part(
    "Heaviest methods",
    list(methods.slice(0, METHODS_SHOWN)),
    rest.length > 0 && more(`${number(rest.length)} more`, list(rest)),
  );
}

function trendPart(table, row, level) {
  if (!report.trends || level !== report.level) return null;
  const { labels, rows } = report.trends;
  const present = [...labels.keys()].filter((at) => rows.rank[row][at] !== null);
  if (present.length < 2)
    return part("Trend", element("p", {}, "No earlier release in this report has it."));
  const names = Object.keys(rows);
  const figures = names.slice(0, 3).map((name) => trendFigure(labelOf(name), rows[name][row]));
  const head = [
    "release",
    ...names.map((name) => (name === "rank" ? "rank by metrics" : labelOf(name))),
  ];
  const cells = present.map((at) => [labels[at], ...names.map((name) => rows[name][row][at])]);
  return part(
    "Trend",
    element("div", { class: "figures" }, figures),
    more("As a table", simpleTable(head, cells)),
  );
}

function couplingPart({ structure }, row) {
  const line = (verb, others) =>
    others.length > 0 &&
    element(
      "p",
      {},
      `${verb} ${number(others.length)}: `,
      someOf(others.map((at) => nameLink("class", at))),
    );
  const lines = structure
    ? [line("Uses", structure.uses[row]), line("Used by", structure.used_by[row])]
    : [];
  return lines.some(Boolean) && part("Coupled classes, riskiest first", lines);
}

function groupsPart(table, row) {
  const groups = table.structure?.method_groups[row] ?? [];
  if (groups.length < 2) return null;
  const line = (methods, how) =>
    element(
      "p",
      {},
      `${number(methods.length)} ${how}: `,
      someOf(methods.map((at) => methodLink(table.columns.name[row], at))),
    );
  const alone = groups.filter((group) => group.length === 1).flat();
  return part(
    "Groups of methods with no field in common",
    groups.filter((group) => group.length > 1).map((group) => line(group, "together")),
    alone.length > 0 && line(alone, "alone"),
  );
}

function commitsPart({ work }, row) {
  if (!work) return null;
  const base = report.subject.commit_url;
  const lines = work.latest[row].map((at) => {
    const { id, date, subject } = report.commits[at];
    const link = element(
      base ? "a" : "span",
      { href: base && base + id },
      element("code", {}, id.slice(0, 10)),
    );
    return element("li", {}, link, muted(` ${date} `), subject);
  });
  const counts = `${number(work.this_year[row])} in the last year, ${number(work.in_three_years[row])} in three years.`;
  return part(
    "Commits to its files",
    element("p", { class: "muted" }, counts),
    element("ul", { class: "plain" }, lines),
  );
}

function votesPart({ votes }, row) {
  const cells = Object.entries(votes).map(([predictor, vote]) => [
    predictorName(predictor),
    vote.risk[row],
    vote.flagged[row] ? "flagged" : "not flagged",
  ]);
  return part("Votes", simpleTable(["predictor", "score (1 is the riskiest)", "verdict"], cells));
}

function metricsPart(table, row) {
  const sets = thresholdSets(table);
  const cells = (metric) => {
    const values = table.metrics[metric];
    const percentile = Math.floor(
      (100 * values.filter((value) => value < values[row]).length) / values.length,
    );
    return [
      element(
        "span",
        { title: report.definitions[metric].definition },
        labelOf(metric),
        muted(` ${metric}`),
      ),
      values[row],
      percentile,
      element("span", { class: "bar" }, element("span", { style: `width: ${percentile}%` })),
      table.medians[metric],
      ...sets.map(({ thresholds }) =>
        metric in thresholds
          ? [number(thresholds[metric]), values[row] > thresholds[metric] && muted(" exceeded")]
          : "",
      ),
    ];
  };
  const head = [
    "metric",
    "value",
    "percentile",
    "",
    "median",
    ...sets.map((set) => `${set.predictor} threshold`),
  ];
  const names = new Set([...table.main_metrics, ...Object.keys(table.metrics)]);
  return part("Metrics", simpleTable(head, [...names].map(cells)));
}
