// Start-up. What needs no chart comes first, so that the page is usable while plotly loads.

function setUpTheme() {
  const [button, system] = [byId("theme"), matchMedia("(prefers-color-scheme: dark)")];
  const { dataset } = document.documentElement;
  const otherTheme = () =>
    (dataset.theme ? dataset.theme === "dark" : system.matches) ? "light" : "dark";
  const update = () => {
    button.textContent = otherTheme() === "dark" ? "Dark theme" : "Light theme";
    redrawCharts();
  };
  button.addEventListener("click", () => {
    dataset.theme = otherTheme();
    update();
  });
  system.addEventListener("change", update);
  button.hidden = false;
  update();
}

async function start() {
  setUpTheme();
  await loadReport();
  document.body.classList.add("ready");
  setUpTable();
  setUpDetails();
  setUpMap();
  showTrends();
  setUpDistributions();
  performance.mark("usable");
}

start();
