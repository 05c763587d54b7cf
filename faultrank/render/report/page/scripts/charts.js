// Drawing with plotly, which is unpacked only once the page is usable.

const CHART_CONFIG = { displayModeBar: false, responsive: true };
const descriptions = new Map(); // by element, to draw it again in another theme
const colours = new Map();
let drawing; // charts queue on this promise

const pause = () => new Promise((resume) => setTimeout(resume));

async function loadPlotly() {
  const script = document.createElement("script");
  script.textContent = await unpack("packed-plotly"); // the page's policy allows it by its hash
  document.head.append(script);
}

/** `describe` gives plotly's data and layout. Input is handled between one chart and the next. */
function draw(node, describe) {
  descriptions.set(node, describe);
  node.setAttribute("aria-busy", true);
  drawing = (drawing ?? pause().then(loadPlotly))
    .then(pause)
    .then(async () => {
      if (descriptions.get(node) !== describe) return;
      const { data, layout } = describe();
      await Plotly.react(node, data, { ...commonLayout(), ...layout }, CHART_CONFIG);
      node.removeAttribute("aria-busy");
    })
    .catch(reportError);
  return drawing;
}

function discardCharts(container) {
  for (const node of descriptions.keys()) {
    if (!container.contains(node)) continue;
    descriptions.delete(node);
    node.removeAttribute("aria-busy");
    window.Plotly?.purge(node);
  }
}

function redrawCharts() {
  colours.clear();
  for (const [node, describe] of descriptions) draw(node, describe);
}

/** A colour of the style sheet, as the present theme has it. */
function colour(name) {
  if (!colours.has(name)) {
    const probe = document.body.appendChild(element("span", { style: `color: var(--${name})` }));
    colours.set(name, getComputedStyle(probe).color);
    probe.remove();
  }
  return colours.get(name);
}

/** Plotly reads its labels as a kind of HTML. */
const chartText = (text) =>
  printable(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

function commonLayout() {
  return {
    paper_bgcolor: colour("card"),
    plot_bgcolor: colour("card"),
    font: { family: getComputedStyle(document.body).fontFamily, size: 11, color: colour("muted") },
    hoverlabel: {
      bgcolor: colour("card"),
      bordercolor: colour("muted"),
      font: { color: colour("ink") },
    },
    margin: { t: 16, r: 24, b: 26, l: 44 },
    showlegend: false,
    dragmode: false,
  };
}

const axis = (settings) => ({
  fixedrange: true,
  zeroline: false,
  gridcolor: colour("rule"),
  ticklabelstandoff: 5,
  ...settings,
});

function chartFigure(title, caption, describe) {
  const chart = element("div", {
    class: "chart",
    role: "img",
    "aria-label": `${title}: ${caption}`,
  });
  draw(chart, describe);
  const heading = element(
    "figcaption",
    {},
    element("strong", {}, title),
    element("span", {}, caption),
  );
  return element("figure", {}, heading, chart);
}

/** A figure over the releases. `values` is null where the row did not exist. */
function trendFigure(title, values) {
  const known = values.filter(isPresent);
  const [first, last] = [known[0], known.at(-1)];
  const percent = first ? Math.round((100 * (last - first)) / first) : 0;
  const change = percent ? ` (${percent > 0 ? "+" : "−"}${number(Math.abs(percent))}%)` : "";
  const labels = report.trends.labels.map(chartText);
  const ticks = labels.length > 4 ? [0, labels.length >> 1, labels.length - 1] : [...labels.keys()];
  return chartFigure(title, `${number(first)} → ${number(last)}${change}`, () => ({
    data: [
      {
        x: [...labels.keys()],
        y: values,
        hovertext: values.map((value, at) => `${labels[at]}: ${number(value)}`),
        hoverinfo: "text",
        mode: "lines+markers",
        line: { color: colour("accent"), width: 2 },
        marker: { size: 5 },
      },
    ],
    layout: {
      xaxis: axis({
        showgrid: false,
        tickvals: ticks,
        ticktext: ticks.map((at) => labels[at].match(/v?\d+([._-]\d+)+/)?.[0] ?? labels[at]),
        tickangle: 0,
        range: [-0.3, labels.length - 0.7],
      }),
      // From zero, so that 31 to 32 does not look like a cliff.
      yaxis: axis({ range: [0, 1.12 * Math.max(1, ...known)], nticks: 4 }),
    },
  }));
}
