// The project's trends, and how each metric is distributed over the chosen rows.

const LINE_STYLES = ["dotted", "dashed"];

function showTrends() {
  const figure = ({ label, meaning, values, is_share }) =>
    trendFigure(label, meaning, values, is_share ? percent : undefined);
  if (report.trends) refill("trend-charts", words.figures.map(figure));
}

function showDistributions(rows) {
  const table = report.tables[state.level];
  const others = Object.keys(table.metrics).filter((name) => !table.main_metrics.includes(name));
  const figures = (metrics) => rows.length > 0 && metrics.map((one) => histogram(table, rows, one));
  refill("main-distributions", figures(table.main_metrics));
  refill("other-distributions", byId("more-distributions").open && figures(others));
}

function histogram(table, rows, metric) {
  const values = rows.map((row) => table.metrics[metric][row]);
  const { position, start } = scaleFor(metric, table.metrics[metric]);
  const counts = [];
  for (const value of values) {
    const bar = Math.floor(position(value));
    counts[bar] = (counts[bar] ?? 0) + 1;
  }
  const columns = Array.from(counts, (value = 0, bar) => ({
    value,
    label: start(bar) < 1024 ? number(start(bar)) : WHOLE_COMPACT.format(start(bar)),
    hint: `${number(start(bar))} to under ${number(start(bar + 1))}: ${counted(value, state.level)}`,
  }));
  const marks = thresholdSets(table)
    .filter(({ thresholds }) => metric in thresholds)
    .map(({ predictor, thresholds: { [metric]: value } }, nth) => ({
      at: position(value),
      words: `; ${predictor} threshold ${number(value)} (${LINE_STYLES[nth]})`,
    }));
  const standards = `median ${number(table.medians[metric])}${marks.map((mark) => mark.words).join("")}`;
  const caption = `${meaningOf(metric)} Project ${standards}.`;
  return chartFigure({ title: labelOf(metric), caption, columns, marks });
}

const WHOLE_COMPACT = new Intl.NumberFormat("en", {
  notation: "compact",
  maximumFractionDigits: 0,
});

/** Where a value falls, in bars from the left, and where each bar starts. */
function scaleFor(metric, values) {
  if (metric === "mi" || (values.every((value) => value <= 2) && !values.every(Number.isInteger))) {
    const step = metric === "mi" ? 10 : 0.1;
    return { position: (value) => value / step + 1e-9, start: (bar) => bar * step };
  }
  return {
    position: (value) => (value < 1 ? value : 1 + Math.log2(value)),
    start: (bar) => bar && 2 ** (bar - 1),
  };
}
