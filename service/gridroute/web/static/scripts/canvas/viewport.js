// Which part of a board a canvas shows. Lengths are in CSS pixels, and `scale` is the side of a cell.

const LARGEST_FITTED_CELL = 72;
const LARGEST_CELL = 120;
const MIN_IN_SIGHT = 48;

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

export class Viewport {
  constructor(board, width, height, margin) {
    Object.assign(this, { board, width, height, moved: false });
    const room = Math.min((width - 2 * margin) / board.cols, (height - 2 * margin) / board.rows);
    this.scale = this.fittedScale = Math.min(room >= 8 ? Math.floor(room) : room, LARGEST_FITTED_CELL);
    this.left = Math.round((width - board.cols * this.scale) / 2);
    this.top = Math.round((height - board.rows * this.scale) / 2);
  }

  cellAt([x, y]) {
    return [Math.floor((y - this.top) / this.scale), Math.floor((x - this.left) / this.scale)];
  }

  centreOf([row, col]) {
    return [this.left + (col + 0.5) * this.scale, this.top + (row + 0.5) * this.scale];
  }

  /** The first and last row and column in sight. */
  get visible() {
    const [top, left] = this.board.nearest(this.cellAt([0, 0]));
    const [bottom, right] = this.board.nearest(this.cellAt([this.width, this.height]));
    return { top, left, bottom, right };
  }

  /** The board cannot be pushed wholly out of sight. */
  pan(across, down) {
    const { board, scale } = this;
    this.moved ||= Boolean(across || down);
    this.left = clamp(this.left + across, MIN_IN_SIGHT - board.cols * scale, this.width - MIN_IN_SIGHT);
    this.top = clamp(this.top + down, MIN_IN_SIGHT - board.rows * scale, this.height - MIN_IN_SIGHT);
  }

  /** What lies under [x, y] stays there. */
  zoom(factor, [x, y] = [this.width / 2, this.height / 2]) {
    const growth = clamp(this.scale * factor, this.fittedScale / 2, LARGEST_CELL) / this.scale;
    this.scale *= growth;
    this.pan((this.left - x) * (growth - 1), (this.top - y) * (growth - 1));
  }

  reveal(cell) {
    const [x, y] = this.centreOf(cell);
    const edge = Math.max(this.scale / 2, 8);
    this.pan(clamp(x, edge, this.width - edge) - x, clamp(y, edge, this.height - edge) - y);
  }
}
