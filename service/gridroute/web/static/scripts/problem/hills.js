// Raising and digging the ground with a soft brush, so that a stroke makes slopes and not cliffs.

const [MIN_RADIUS, MAX_RADIUS] = [3, 12];
const RADII_ACROSS_A_BOARD = 12;
const USUAL_GRADE = 1 / 3; // from a hill's foot to its top
const LEVELS = 50; // of one hill, which keeps the numbers short
const SIDE_IF_DISTORTED = 30; // metres, as in most height models. Such a board's resolution may be in degrees

/** A function from a cell under the brush to the [cell, brush] pairs to lay. One stroke never adds more than `height`. */
export function hillBrush(board, height) {
  const radius = Math.min(Math.max(Math.round(Math.max(board.rows, board.cols) / RADII_ACROSS_A_BOARD), MIN_RADIUS), MAX_RADIUS);
  const side = board.raster?.distorted ? SIDE_IF_DISTORTED : (board.placement?.resolution ?? 1);
  const top = height ?? Number((radius * side * USUAL_GRADE).toPrecision(1));
  const touched = new Map(); // by index: { base, level }
  return ([row, col]) => {
    const dabs = [];
    for (let down = -radius; down <= radius; down++) {
      for (let across = -radius; across <= radius; across++) {
        const [cell, away] = [[row + down, col + across], Math.min(Math.hypot(down, across) / radius, 1)];
        const [index, level] = [board.index(cell), Math.round((LEVELS * (1 + Math.cos(Math.PI * away))) / 2)];
        if (!board.holds(cell) || level <= (touched.get(index)?.level ?? 0)) continue;
        const base = touched.get(index)?.base ?? (board.at(index).height || 0);
        touched.set(index, { base, level });
        dabs.push([cell, { height: Number((base + (top * level) / LEVELS).toPrecision(12)) }]);
      }
    }
    return dabs;
  };
}
