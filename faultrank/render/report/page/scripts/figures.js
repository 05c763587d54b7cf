// The project's trends, and the distribution of each metric.

const DASHES = ["dot", "dash"];

function showTrends() {
  if (!report.trends) return;
  const { labels, project } = report.trends;
  const figures = Object.entries(words.figures);
  byId("trend-charts").append(...figures.map(([name, title]) => trendFigure(title, project[name])));
  const rows = labels.map((label, at) => [label, ...figures.map(([name]) => project[name][at])]);
  byId("trend-table").append(simpleTable(["release", ...Object.values(words.figures)], rows));
}

function setUpDistributions() {
  byId("distribution-level").addEventListener("change", showDistributions);
  byId("more-distributions").addEventListener("toggle", showOtherDistributions);
  showDistributions();
}

function showDistributions() {
  const level = byId("distribution-level").value;
  fillWithDistributions(byId("main-distributions"), level, report.tables[level].main_metrics);
  showOtherDistributions();
}

function showOtherDistributions() {
  const [level, disclosure] = [byId("distribution-level").value, byId("more-distributions")];
  const { metrics, main_metrics } = report.tables[level];
  const others = Object.keys(metrics).filter((name) => !main_metrics.includes(name));
  fillWithDistributions(disclosure.querySelector(".figures"), level, disclosure.open ? others : []);
}

function fillWithDistributions(container, level, metrics) {
  discardCharts(container);
  container.replaceChildren(...metrics.map((metric) => distributionFigure(level, metric)));
}

function distributionFigure(level, metric) {
  const table = report.tables[level];
  const values = table.metrics[metric];
  const largest = values.reduce((a, b) => Math.max(a, b));
  const marks = thresholdSets(table)
    .filter(({ thresholds }) => metric in thresholds)
    .map(({ predictor, thresholds }) => ({ predictor, value: thresholds[metric] }));
  const thresholds = marks
    .map(({ predictor, value }) => `${predictor} ${number(value)}`)
    .join(", ");
  const caption = `median ${number(table.medians[metric])}, largest ${number(largest)}; ${
    marks.length ? `threshold: ${thresholds}` : "no threshold"
  }`;
  return chartFigure(labelOf(metric), caption, () =>
    histogram(level, values, scaleFor(metric, values, largest), marks),
  );
}

/** Where a value falls, in bars from the left, and where each bar starts. */
function scaleFor(metric, values, largest) {
  const isBounded = metric === "mi" || (largest <= 2 && !values.every(Number.isInteger));
  if (isBounded) {
    const step = metric === "mi" ? 10 : 0.1;
    return { position: (value) => value / step + 1e-9, start: (bar) => bar * step };
  }
  return {
    position: (value) => (value < 1 ? value : 1 + Math.log2(value)),
    start: (bar) => bar && 2 ** (bar - 1),
  };
}

function histogram(level, values, { position, start }, marks) {
  const sparse = [];
  for (const value of values) {
    const bar = Math.floor(position(value));
    sparse[bar] = (sparse[bar] ?? 0) + 1;
  }
  const counts = Array.from(sparse, (count) => count ?? 0);
  const edges = [...counts.keys(), counts.length].filter(
    (bar) => bar % Math.ceil(counts.length / 8) === 0,
  );
  const compact = new Intl.NumberFormat("en", { notation: "compact" });
  const bars = {
    type: "bar",
    x: counts.map((_, bar) => bar + 0.5),
    y: counts,
    hovertext: counts.map(
      (count, bar) =>
        `${number(start(bar))} to under ${number(start(bar + 1))}: ${counted(count, level)}`,
    ),
    hoverinfo: "text",
    marker: { color: colour("accent"), opacity: 0.6 },
  };
  const lines = marks.map(({ value }, at) => ({
    type: "line",
    x0: position(value),
    x1: position(value),
    yref: "paper",
    y0: 0,
    y1: 1,
    line: { color: colour("ink"), width: 1.5, dash: DASHES[at] },
  }));
  const isLeftmost = (value, at) =>
    marks.some((other, i) => other.value > value || (other.value === value && i > at));
  const names = marks.map(({ predictor, value }, at) => ({
    text: predictor,
    x: position(value),
    xanchor: isLeftmost(value, at) ? "right" : "left",
    yref: "paper",
    y: 1,
    yanchor: "bottom",
    showarrow: false,
  }));
  const xaxis = axis({
    showgrid: false,
    tickvals: edges,
    ticktext: edges.map((bar) => compact.format(start(bar))),
  });
  return {
    data: [bars],
    layout: { xaxis, yaxis: axis({ nticks: 4 }), bargap: 0.08, shapes: lines, annotations: names },
  };
}
