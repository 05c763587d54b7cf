// Start-up, and showing the state.

let shown = { view: null, rows: [] };

async function render() {
  if (state.open || state.find || state.level !== report.level) await allTables;
  const view = addressOf({ ...state, ...PANEL });
  if (view !== shown.view) {
    shown = { view, rows: selectRows(state) };
    keepingFocus(() => {
      for (const show of [showMap, showToolbar, showTable, showDistributions]) show(shown.rows);
    });
  }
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
  const isChosen = shown.view !== "#" && !state.open;
  if (performance.getEntriesByType("navigation")[0]?.type === "navigate")
    byId(isChosen ? "explore" : location.hash.slice(1))?.scrollIntoView();
  performance.mark("usable");
  await allTables;
  linkNames("a[data-of]");
  document.body.classList.add("complete");
}

start();
