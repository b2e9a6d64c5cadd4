// A puzzle's shape, worked out from its houses, cages and constraints. Nothing here knows a kind, or the page.

export const BLANK = ".";
export const GAP = "-";
const CAGE_INSET = 0.08; // As a share of a cell.
const SIDES = [
  [0, -1],
  [1, 0],
  [0, 1],
  [-1, 0],
];

/** Each cell's symbol, row by row. */
export const symbolsOf = (rows) => rows.join(" ").split(" ");

const keys = new WeakMap();

/** Equal for two grids that are drawn alike, whatever has been written in them. */
function keyOf(grid) {
  const { givens, symbols, houses, cages, constraints } = grid;
  if (!keys.has(grid)) keys.set(grid, JSON.stringify([givens, symbols, houses, cages, constraints]));
  return keys.get(grid);
}

let latest = { key: null };

export function layoutOf(grid) {
  const key = keyOf(grid);
  if (latest.key !== key) latest = { key, layout: new Layout(grid) };
  return latest.layout;
}

class Layout {
  constructor({ givens, symbols, houses, cages, constraints }) {
    this.symbols = symbols;
    this.givens = symbolsOf(givens);
    this.rows = givens.length;
    this.columns = this.givens.length / this.rows;
    this.cells = [...this.givens.keys()].filter((index) => this.givens[index] !== GAP);
    this.cages = cages.map(({ sum, cells }) => ({ sum, cells: this.indexes(cells) }));
    this.constraints = constraints.map(({ rule, cells, values }) => ({ rule, values, cells: this.indexes(cells) }));
    this.shapes = constraints.flatMap((constraint) => constraint.shapes);
    this.houses = houses;
    this.regions = this.withRole("region");
    this.extras = this.withRole("extra");
    this.shaded = new Set(this.extras.flat());
    this.peers = this.givens.map(() => new Set()); // The cells that may not hold the same symbol.
    for (const { cells } of [...houses, ...this.cages]) {
      for (const cell of cells) for (const peer of cells) if (peer !== cell) this.peers[cell]?.add(peer);
    }
  }

  index({ row, col }) {
    const inside = row >= 1 && row <= this.rows && col >= 1 && col <= this.columns;
    return inside ? (row - 1) * this.columns + col - 1 : -1;
  }

  indexes(cells) {
    return cells.map((cell) => this.index(cell)).filter((index) => index >= 0);
  }

  place(index) {
    return { row: Math.floor(index / this.columns) + 1, col: (index % this.columns) + 1 };
  }

  /** As x and y, in cells from the top left corner. */
  middle(index) {
    const { row, col } = this.place(index);
    return [col - 0.5, row - 0.5];
  }

  withRole(role) {
    return this.houses.filter((house) => house.role === role).map((house) => house.cells);
  }

  constraintsOf(index) {
    return this.constraints.filter((constraint) => constraint.cells.includes(index));
  }

  cageOf(index) {
    return this.cages.find((cage) => cage.cells.includes(index));
  }

  /** The place so many steps right and down, or -1 beyond the edge. */
  beside(index, right, down) {
    const { row, col } = this.place(index);
    return this.index({ row: row + down, col: col + right });
  }

  /** The next cell in a direction, across any gap. At the edge it is the cell itself. */
  next(index, right, down) {
    let found = this.beside(index, right, down);
    while (this.givens[found] === GAP) found = this.beside(found, right, down);
    return found < 0 ? index : found;
  }

  /** An SVG path round these cells, in which a cell is one unit. */
  outline(cells, inset = 0) {
    const members = new Set(cells);
    const has = (index, right, down) => members.has(this.beside(index, right, down));
    let path = "";
    for (const index of cells) {
      const { row, col } = this.place(index);
      for (const [right, down] of SIDES.filter((side) => !has(index, ...side))) {
        const ends = [1, -1].map((way) => {
          const alongX = -down * way;
          const alongY = right * way;
          let reach = 0.5 - inset; // That is for an outer corner.
          if (has(index, alongX, alongY)) reach = has(index, alongX + right, alongY + down) ? 0.5 + inset : 0.5;
          const x = col - 0.5 + right * (0.5 - inset) + alongX * reach;
          const y = row - 0.5 + down * (0.5 - inset) + alongY * reach;
          return `${x.toFixed(2)} ${y.toFixed(2)}`;
        });
        path += `M${ends.join("L")}`;
      }
    }
    return path;
  }

  /** SVG paths for the lines and the cages. */
  paths() {
    const join = (groups, draw) => groups.map(draw).join("");
    const isScattered = (cells) => cells.every((cell) => !cells.includes(this.beside(cell, 1, 0)));
    const centre = (index) => this.middle(index);
    return {
      thin: join(this.cells, (index) => `M${this.place(index).col} ${this.place(index).row - 1}v1h-1`),
      heavy: join([this.cells, ...this.regions], (cells) => this.outline(cells)),
      cages: join(this.cages, (cage) => this.outline(cage.cells, CAGE_INSET)),
      threads: join(this.extras.filter(isScattered), (cells) => `M${cells.map(centre).join("L")}`),
    };
  }
}
