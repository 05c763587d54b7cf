// Start-up, and showing the state.

const CHOICE = ["level", "folder", "smaller", "find", "show"];
// Each part, with what it follows beyond the choice of rows.
const PARTS = [
  [showMap, ["shade"]],
  [showToolbar, ["metrics"]],
  [showTable, ["metrics", "sort", "page"]],
  [showDistributions, []],
];
const shown = { state: {}, rows: [] };

async function render() {
  if (state.open || state.find || state.level !== report.level) await allTables;
  const differ = (keys) => keys.some((key) => state[key] !== shown.state[key]);
  if (differ(CHOICE)) shown.rows = selectRows(state);
  for (const [show, keys] of PARTS)
    if (differ([...CHOICE, ...keys])) keepingFocus(() => show(shown.rows));
  shown.state = state;
  showDetails();
}

/** The focus goes to what takes the place of its element: the same button, or the map's list. */
function keepingFocus(redraw) {
  const focused = document.activeElement;
  redraw();
  if (focused.isConnected) return;
  (byId(focused.id) ?? byId("list").querySelector("a"))?.focus({ preventScroll: true });
}

function setUpTheme() {
  const [button, system] = [byId("theme"), matchMedia("(prefers-color-scheme: dark)")];
  const { dataset } = document.documentElement;
  const otherTheme = () =>
    (dataset.theme ? dataset.theme === "dark" : system.matches) ? "light" : "dark";
  const update = () =>
    (button.textContent = otherTheme() === "dark" ? "Dark theme" : "Light theme");
  button.addEventListener("click", () => {
    dataset.theme = otherTheme();
    update();
  });
  system.addEventListener("change", update);
  button.hidden = false;
  update();
}

function redrawMapOnResize() {
  let width = byId("tiles").clientWidth;
  new ResizeObserver(([{ target }]) => {
    if (width !== (width = target.clientWidth)) showMap(shown.rows);
  }).observe(byId("tiles"));
}

/** The first screen knows its rows by rank, which holds in this report only. */
function linkNames(selector) {
  for (const link of document.querySelectorAll(selector))
    link.href = addressOf(identityOf(link.dataset.of, link.dataset.rank - 1));
}

/** `#class/3` opens whatever has rank 3. */
async function followAddress() {
  const [, level, rank] = location.hash.match(/^#(class|function|file)\/(\d+)$/) ?? [];
  if (level) await allTables;
  if (report.tables[level]?.columns.name[rank - 1] !== undefined)
    history.replaceState(null, "", addressOf(identityOf(level, rank - 1)));
  return readAddress();
}

async function start() {
  setUpTheme();
  await loadReport();
  DEFAULTS.level = report.level;
  document.body.classList.add("ready");
  setUpToolbar();
  setUpDetails();
  showTrends();
  linkNames(`a[data-of=${report.level}]`);
  await followAddress();
  addEventListener("popstate", followAddress);
  addEventListener("click", followLink);
  byId("more-distributions").addEventListener("toggle", () => showDistributions(shown.rows));
  redrawMapOnResize();
  // The browser looked for the section while it was hidden. After Back it restores the place itself.
  const isChosen = addressOf(state) !== "#" && !state.open;
  if (performance.getEntriesByType("navigation")[0]?.type === "navigate")
    byId(isChosen ? "explore" : location.hash.slice(1))?.scrollIntoView();
  performance.mark("usable");
  await allTables;
  linkNames("a[data-of]");
  document.body.classList.add("complete");
}

start();
