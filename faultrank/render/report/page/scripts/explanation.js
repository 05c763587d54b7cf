// The parts of the panel of details. A part that has nothing to say gives null or false.

const LINES_SHOWN = 8;
const NAMES_SHOWN = 12;

const part = (title, ...content) => element("section", {}, element("h3", {}, title), content);
const more = (title, content) => element("details", {}, element("summary", {}, title), content);

const hint = (text) => element("p", { class: "muted" }, text);

/** A table of the first few, with the rest behind "and N more". */
function longTable(head, items, cells) {
  const [first, rest] = [items.slice(0, LINES_SHOWN), items.slice(LINES_SHOWN)];
  const others = rest.length > 0 && more(`and ${number(rest.length)} more`);
  const fill = () => others.append(simpleTable(head, rest.map(cells)));
  if (others) others.addEventListener("toggle", fill, { once: true });
  return first.length > 0 && [simpleTable(head, first.map(cells)), others];
}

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
    `and ${number(rest.length)} more`,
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

function factsPart(table, row) {
  const fact = ({ values, format, label, definition }) =>
    element(
      "div",
      {},
      element("dt", {}, label, element("small", {}, definition)),
      element("dd", {}, values[row] === null ? "unknown" : format(values[row])),
    );
  return element("dl", { class: "totals facts" }, factsOf(table).map(fact));
}

function changePart(table, row, level) {
  const change = changeOf(level, row);
  const commits = ownCommits(table, row).filter(({ is_new }) => is_new);
  if (!change && !commits.length) return null;
  const { old_rank, old_name, old_path, name, path, metrics = {}, why } = change ?? {};
  const moved = ([metric, pair]) =>
    `${labelOf(metric)} ${pair.filter(isPresent).map(number).join(" → ")}`;
  const lines = [
    why,
    old_rank && (old_name !== name || old_path !== path) && `was ${old_name} in ${old_path}`,
    old_rank && `rank ${number(old_rank)} → ${number(row + 1)}`,
    Object.entries(metrics).map(moved).join(" · "),
    filesOf(table, row).some((file) => editedPaths.has(file)) && "its file has uncommitted edits",
  ];
  const span = report.changes.predates_history ? ` in the last ${words.years} years` : "";
  const account = `${counted(commits.length, "commit")} changed its own code${span}`;
  return part(
    `Since ${report.changes.since}`,
    bullets(lines.filter(Boolean)),
    table.own && hint(account + (commits.length > 1 ? ". Those that added most are first." : ".")),
    commitTable(commits.sort((a, b) => b.added - a.added)),
  );
}

/** Those with most fixes first, and then the heaviest. */
function methodsPart(table, row) {
  const methods = table.structure?.methods[row] ?? [];
  if (!methods.length) return null;
  const functions = report.tables.function;
  const { cc, sloc } = functions.metrics;
  const fixes = (at) => functions.own?.past_fixes[at] ?? 0;
  const facts = factsOf(functions).filter(({ key }) => key === "past_fixes" || key === "coverage");
  const cells = (at) => [
    [methodLink(table.columns.name[row], at), placeLink("function", at)],
    ...facts.map(({ values, format }) =>
      values[at] === null ? "–" : format === number ? values[at] : format(values[at]),
    ),
    cc[at],
    sloc[at],
  ];
  return part(
    methods.some(fixes) ? "Methods, the most often fixed first" : "Methods, the heaviest first",
    longTable(
      ["method", ...facts.map(({ label }) => label), "complexity", "lines"],
      methods.toSorted((a, b) => fixes(b) - fixes(a)),
      cells,
    ),
  );
}

const ownCommits = ({ own }, row) =>
  (own?.commits[row] ?? []).map(([at, added, removed]) => ({
    ...report.commits[at],
    added,
    removed,
  }));

function commitTable(commits) {
  const base = report.subject.commit_url;
  const cells = ({ id, date, subject, author, is_fix, added, removed }) => {
    const link = element(base ? "a" : "span", { href: base && base + id }, id.slice(0, 8));
    const origin = element("small", {}, link, ` of ${date}`, author && ` by ${author}`);
    const commit = [is_fix && [badge("fix", "fix"), " "], subject, origin];
    return added === undefined ? [commit] : [commit, added, removed];
  };
  const sizes = commits[0]?.added === undefined ? [] : ["lines added", "removed"];
  return longTable(["commit", ...sizes], commits, cells);
}

function commitsPart(table, row) {
  const inYears = (count) => `${counted(count, "commit")} in the last ${words.years} years`;
  if (table.own) {
    const commits = ownCommits(table, row);
    const people = commits.length ? `, by ${counted(table.own.authors[row], "author")}` : "";
    const account = `${inYears(commits.length)}${people}. Layout and comments do not count.`;
    return part("Commits to its own code", hint(account), commitTable(commits));
  }
  if (!table.work) return null;
  const [latest, count] = [table.work.latest[row], table.work.in_three_years[row]];
  const cut = count > latest.length ? `: these and ${number(count - latest.length)} more.` : ".";
  const commits = latest.map((at) => report.commits[at]);
  return part("Commits to its files", hint(inYears(count) + cut), commitTable(commits));
}

function peoplePart(table, row) {
  const owners = table.columns.owners?.[row];
  const commits = ownCommits(table, row).filter(({ author }) => author);
  const authors = [...Map.groupBy(commits, ({ author }) => author)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([author, own]) => element("span", { tabindex: -1 }, `${author} (${number(own.length)})`));
  const lines = [
    owners && `Owners, by CODEOWNERS: ${owners.join(", ") || "none"}`,
    authors.length > 0 && ["Commits by ", someOf(authors)],
  ].filter(Boolean);
  return lines.length > 0 && part("People", bullets(lines));
}

function trendPart(table, row, level) {
  if (!report.trends || level !== report.level) return null;
  const { labels, rows } = report.trends;
  const present = [...labels.keys()].filter((at) => rows.rank[row][at] !== null);
  if (present.length < 2) return part("Trend", hint("No earlier release in this report has it."));
  const names = Object.keys(rows);
  const figures = names
    .slice(0, 2)
    .map((name) => trendFigure(labelOf(name), meaningOf(name), rows[name][row]));
  const head = names.map((name) => (name === "rank" ? "rank by metrics" : labelOf(name)));
  const cells = present.map((at) => [labels[at], ...names.map((name) => rows[name][row][at])]);
  return part(
    "Trend",
    element("div", { class: "figures" }, figures),
    more("As a table", simpleTable(["release", ...head], cells)),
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

function votesPart({ votes }, row) {
  const cells = Object.entries(votes).map(([predictor, vote]) => [
    predictorName(predictor),
    vote.risk[row],
    vote.flagged[row] ? "flagged" : "not flagged",
  ]);
  const head = ["predictor", "score (1 is the riskiest)", "verdict"];
  return more("Each predictor's vote, by metrics alone", simpleTable(head, cells));
}

function metricsPart(table, row) {
  const sets = thresholdSets(table);
  const cells = (metric) => {
    const values = table.metrics[metric];
    const percentile = Math.floor(
      (100 * values.filter((value) => value < values[row]).length) / values.length,
    );
    return [
      [labelOf(metric), " ", muted(metric), element("small", {}, meaningOf(metric))],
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
  return part(
    "Metrics",
    hint("The percentile is the share of the project with a lower value."),
    longTable(head, [...names], cells),
  );
}
