// Column charts. They start at zero, so that 31 to 32 does not look like a cliff.

const CHART = { width: 360, top: 16, plot: 84, letter: 5.8, slantedLetter: 4.2, longestLabel: 20 };
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

const compact = (value) => (value < 1000 ? number(value) : COMPACT.format(value));

/** A column has a `label`, a `hint`, and a `value` or null. A mark is a line `at` columns along. */
function chartFigure({ title, caption, columns, format = compact, marks = [] }) {
  const longest = Math.max(...columns.map(({ label }) => label.length));
  const slant = longest > 4 ? CHART.slantedLetter * longest : 0; // the room that slanted labels take
  const left = Math.max(0, slant - CHART.width / columns.length / 2);
  const [step, floor] = [(CHART.width - left) / columns.length, CHART.top + CHART.plot];
  const scale = CHART.plot / (Math.max(...columns.map(({ value }) => value)) || 1);
  const textOf = ({ value }) => (value === null ? "–" : format(value));
  const widest = Math.max(slant ? 2 : longest, ...columns.map((one) => textOf(one).length));
  const every = Math.ceil((widest * CHART.letter) / step);
  const column = ({ label, hint, value }, at) => {
    const [x, height] = [left + (at + 0.5) * step, value * scale];
    const under = `translate(${x} ${floor + 12}) rotate(${slant ? -40 : 0})`;
    return shape(
      "g",
      {},
      shape("title", {}, hint),
      shape("rect", { x: x - 0.4 * step, y: floor - height, width: 0.8 * step, height }),
      (columns.length - 1 - at) % every === 0 && [
        shape("text", { x, y: floor - height - 4 }, textOf({ value })),
        shape("text", { class: slant ? "label slanted" : "label", transform: under }, label),
      ],
    );
  };
  const line = ({ at }, nth) =>
    shape("path", { class: `mark-${nth}`, d: `M${left + at * step} 0V${floor}` });
  const viewBox = `0 0 ${CHART.width} ${floor + 18 + slant}`;
  return element(
    "figure",
    {},
    element("figcaption", {}, element("strong", {}, title), element("span", {}, caption)),
    shape(
      "svg",
      { viewBox, role: "img", "aria-label": title },
      marks.map(line),
      columns.map(column),
    ),
  );
}

/** A figure over the releases. `values` is null where it is not known. */
function trendFigure(title, caption, values, format) {
  const columns = words.releases.map((label, at) => ({
    label: label.length > CHART.longestLabel ? `…${label.slice(-CHART.longestLabel)}` : label,
    value: values[at],
    hint: `${report.trends.labels[at]}: ${values[at] === null ? "none" : (format ?? number)(values[at])}`,
  }));
  return chartFigure({ title, caption, columns, format });
}
