// Cutting a rectangle into tiles, so that whatever is flagged has room for its label.

const LEAST_AREA = 500; // in square pixels
const LABEL = { width: 38, height: 18 };
const GROWTH = 1.4;
const MOST_GROWTHS = 6;

const holdsLabel = ({ width, height }) => width >= LABEL.width && height >= LABEL.height;

/** A folder's items as tiles. The smallest share one, and a cramped flagged one is enlarged. */
function tilesOf(folder, box, isFlagged) {
  const linesPerPixel = folder.lines / (box.width * box.height);
  for (let least = LEAST_AREA * linesPerPixel; ; least *= GROWTH) {
    const tiles = withSmallOnesJoined(folder, least).map((node) => ({
      node,
      weight: node.lines,
      needsLabel: node.rows.some(isFlagged),
    }));
    for (let growths = 0; growths <= MOST_GROWTHS; growths++) {
      squarify(tiles, box);
      const cramped = tiles.filter((tile) => tile.needsLabel && !holdsLabel(tile));
      if (!cramped.length || tiles.length === 1) return tiles;
      for (const tile of cramped) tile.weight *= GROWTH;
    }
  }
}

function withSmallOnesJoined({ children }, least) {
  const small = children.filter((node) => node.lines < least);
  if (small.length < 2) return children;
  const smaller = small.reduce((most, node) => Math.max(most, node.lines), 0);
  const rest = { smaller, rows: rowsIn(small), lines: sum(small, (node) => node.lines) };
  return [...children.filter((node) => node.lines >= least), rest];
}

/** Sets each tile's place. Strips are laid along the shorter side, each as square as it can be. */
function squarify(tiles, { width, height }) {
  tiles.sort((a, b) => b.weight - a.weight);
  const scale = (width * height) / sum(tiles, (tile) => tile.weight);
  let [x, y] = [0, 0];
  for (let start = 0, end = 1; start < tiles.length; start = end++) {
    const isUpright = width - x >= height - y;
    const side = isUpright ? height - y : width - x;
    const depthOf = (strip) => (sum(strip, (tile) => tile.weight) * scale) / side;
    const worstShape = (strip) => {
      const ratio = (tile) => (tile.weight * scale) / depthOf(strip) ** 2;
      return Math.max(ratio(strip[0]), 1 / ratio(strip.at(-1)));
    };
    const isBetterWithNext = () =>
      worstShape(tiles.slice(start, end + 1)) <= worstShape(tiles.slice(start, end));
    while (end < tiles.length && isBetterWithNext()) end++;
    const depth = depthOf(tiles.slice(start, end));
    let along = 0;
    for (const tile of tiles.slice(start, end)) {
      const length = (tile.weight * scale) / depth;
      if (isUpright) Object.assign(tile, { x, y: y + along, width: depth, height: length });
      else Object.assign(tile, { x: x + along, y, width: length, height: depth });
      along += length;
    }
    if (isUpright) x += depth;
    else y += depth;
  }
}
