// The page's one state. It lives in the address, and all that is shown follows from it.

const VIEW = {
  level: "",
  folder: "",
  smaller: "", // only those of the folder's items that have at most so many lines
  find: "",
  show: "all",
  shade: "risk",
  sort: "rank",
  metrics: "main",
  page: "1",
};
const PANEL = { open: "", name: "", path: "", parameters: "", nth: "" };
const DEFAULTS = { ...VIEW, ...PANEL };
let state;

const namedIn = (hash) => Object.fromEntries(new URLSearchParams(hash.slice(1)));

function addressOf(values) {
  const named = Object.entries(values).filter(([key, value]) => value !== DEFAULTS[key]);
  return `#${new URLSearchParams(named)}`.replace(/%2F|%3A/g, decodeURIComponent);
}

function readAddress() {
  const named = namedIn(location.hash);
  state = Object.fromEntries(
    Object.keys(DEFAULTS).map((key) => [key, named[key] ?? DEFAULTS[key]]),
  );
  if (!Object.hasOwn(report.tables, state.level)) state.level = report.level;
  if (state.folder && !state.folder.endsWith("/")) state.folder += "/";
  return render();
}

/** Changes the view in place or, for a `step`, so that Back undoes it. */
function changeView(changes, { step = false } = {}) {
  const address = addressOf({ ...state, page: "1", ...changes });
  if (step && address !== addressOf(state)) history.pushState(null, "", address);
  else history.replaceState(null, "", address);
  readAddress();
}

/** Each entry of the history counts the panels since the page, so that Close can undo them all. */
function openPanel(identity) {
  const panels = state.open ? history.state?.panels && history.state.panels + 1 : 1;
  history.pushState({ panels }, "", addressOf({ ...state, ...PANEL, ...identity }));
  readAddress();
}

function leavePanel() {
  if (history.state?.panels) history.go(-history.state.panels);
  else changeView({ ...PANEL, page: state.page });
}

/** A link to a definition opens it over the view. A link to a section leaves the view as it is. */
function followLink(event) {
  const link = event.target.closest('a[href^="#"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (event.detail > 1) return; // what is under a double click's second half was not aimed at
  const [named, section] = [namedIn(link.hash), byId(link.hash.slice(1))];
  if (named.open) return openPanel(named);
  if (!section) changeView({ ...DEFAULTS, level: report.level, ...named }, { step: true });
  section?.closest("details")?.setAttribute("open", "");
  (section ?? byId(link.dataset.to))?.scrollIntoView();
}

const viewAddress = (changes) => addressOf({ ...state, ...PANEL, page: "1", ...changes });
const folderAddress = (folder, smaller = "") => viewAddress({ folder, smaller });

const namesakes = remembered((level) => {
  const names = report.tables[level].columns.name;
  return Map.groupBy(names.keys(), (row) => names[row]);
});

/** What names a row from one report to the next, as its rank and its line do not. */
function identityOf(level, row) {
  const { name, path, parameters } = report.tables[level].columns;
  const identity = { open: level, name: name[row], path: path[row] };
  if (rowsNamed(identity).length > 1 && parameters) identity.parameters = `(${parameters[row]})`;
  const nth = rowsNamed(identity).indexOf(row);
  return nth ? { ...identity, nth: String(nth + 1) } : identity;
}

/** In the order of the source. */
function rowsNamed({ open, name, path, parameters }) {
  const { columns } = report.tables[open];
  return (namesakes(open).get(name) ?? [])
    .filter((row) => columns.path[row] === path)
    .filter((row) => !parameters || parameters === `(${columns.parameters?.[row]})`)
    .sort((a, b) => columns.line[a] - columns.line[b]);
}
