// A Home Assistant card that draws the latest puzzle of a sudoku-edge device. See docs/integrations.md.

// Each option has a domain, and the ending of its entity's id unless the option says otherwise.
const SIBLINGS = {
  status: ["sensor", "status"],
  grid: ["sensor", "grid"],
  game: ["sensor", "game"],
  last_hint: ["sensor", "last_hint"],
  capture: ["button", "capture"],
  hint: ["button", "hint"],
};
const STATUSES = new Map([
  ["solved", "Solved"],
  ["playing", "In play"],
  ["ambiguous", "More than one solution"],
  ["invalid", "No solution"],
  ["unreadable", "Could not be read"],
  ["no_grid", "No grid in view"],
  ["error", "No picture"],
  ["unknown", "Nothing read yet"],
  ["unavailable", "The device is offline"],
]);
const CELL = 100; // A cell's side, in the picture's units.
const CAGE_INSET = 8;
const DIGIT_HEIGHT = 0.72; // As a share of the font's size.
const OWN_COLOURS = { ink: "var(--primary-text-color)", paper: "var(--card-background-color, #fff)" };
const MARKS = { repairs: "repair", doubtful: "doubtful", conflicts: "conflict", mistakes: "mistake" };

const SKELETON = `
<style>
  ha-card { padding: 16px; }
  h2 { margin: 0; font-size: 1.3em; font-weight: 500; }
  p { margin: 2px 0 12px; color: var(--secondary-text-color); }
  #hint { margin: 12px 0 0; color: var(--primary-text-color); }
  #rules { margin: 12px 0 0; font-size: .9em; }
  p:empty { display: none; }
  svg { display: block; overflow: visible; margin: 2px; }
  rect { fill: none; stroke: var(--divider-color); stroke-width: 2; }
  path { fill: none; stroke: var(--primary-text-color); stroke-width: 5; stroke-linecap: square; }
  text { fill: var(--primary-text-color); font-size: 60px; text-anchor: middle; dominant-baseline: central; }
  path.cages { stroke-width: 2; stroke-dasharray: 7 6; stroke-linecap: butt; }
  text.sum { font-size: 26px; font-weight: 600; text-anchor: start; stroke: var(--card-background-color); stroke-width: 9; paint-order: stroke; }
  .shapes * { stroke-linecap: round; stroke-linejoin: round; }
  .shapes path { stroke-dasharray: 7 6; stroke-linecap: butt; }
  rect.shaded { fill: var(--secondary-background-color); }
  text.given { font-weight: 700; }
  .digits text { stroke: var(--card-background-color, #fff); stroke-width: 4; stroke-linejoin: round; paint-order: stroke; }
  .digits text.place { stroke: none; }
  text.entry { fill: var(--primary-color); font-family: serif; font-style: italic; text-decoration: underline; }
  text.solution { fill: var(--success-color); font-size: 52px; }
  rect.repair, rect.doubtful { fill: var(--warning-color); fill-opacity: .2; }
  text.repair { text-decoration: overline; }
  rect.doubtful { stroke: var(--warning-color); stroke-width: 6; stroke-dasharray: 10; }
  rect.mistake, rect.conflict { fill: var(--error-color); fill-opacity: .15; }
  text.mistake { fill: var(--error-color); text-decoration: line-through; }
  rect.conflict { stroke: var(--error-color); stroke-width: 6; rx: 50px; }
  rect.hinted { fill: var(--primary-color); fill-opacity: .18; }
  rect.place { fill: var(--primary-color); fill-opacity: 1; }
  text.place { fill: var(--text-primary-color); font-weight: 700; }
  footer { display: flex; gap: 8px; margin-top: 14px; }
  button { flex: 1; min-height: 40px; border: 0; border-radius: 20px; background: var(--primary-color); color: var(--text-primary-color); font: inherit; font-weight: 500; cursor: pointer; }
  button:disabled { opacity: .4; cursor: default; }
</style>
<ha-card>
  <h2></h2><p id="detail"></p>
  <svg role="img" aria-label="Sudoku grid"></svg>
  <p id="rules"></p><p id="hint"></p>
  <footer><button value="capture">Capture</button><button value="hint">Hint</button></footer>
</ha-card>`;

function element(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** An SVG path along the sides of these cells that face away from the others. */
function outline(cells, columns, inset = 0) {
  const has = (cell, across, down) => {
    const column = (cell % columns) + across;
    return column >= 0 && column < columns && cells.includes(cell + down * columns + across);
  };
  const sides = cells.map((cell) => {
    const left = (cell % columns) * CELL + (has(cell, -1, 0) ? 0 : inset);
    const right = ((cell % columns) + 1) * CELL - (has(cell, 1, 0) ? 0 : inset);
    const top = Math.floor(cell / columns) * CELL + (has(cell, 0, -1) ? 0 : inset);
    const bottom = (Math.floor(cell / columns) + 1) * CELL - (has(cell, 0, 1) ? 0 : inset);
    return [
      has(cell, 0, -1) ? "" : `M${left} ${top}H${right}`,
      has(cell, 0, 1) ? "" : `M${left} ${bottom}H${right}`,
      has(cell, -1, 0) ? "" : `M${left} ${top}V${bottom}`,
      has(cell, 1, 0) ? "" : `M${right} ${top}V${bottom}`,
    ];
  });
  return sides.flat().join("");
}

/** Only a colour that the format allows gets into a style. */
function paint(colour) {
  return /^#[0-9a-f]{6}$/.test(colour) ? colour : Object.hasOwn(OWN_COLOURS, colour) ? OWN_COLOURS[colour] : "none";
}

/** One of the shapes that the device sends for a rule. The card knows no rule by name. */
function drawShape({ shape, points, size, colour, fill, text }, columns) {
  const scaled = points.map(([x, y]) => [x * CELL, y * CELL]);
  const [x, y] = scaled[0];
  const pen = (width) => `stroke: ${paint(colour)}; stroke-width: ${width}; fill: ${paint(fill)}`;
  if (shape === "line") return element(fill ? "polygon" : "polyline", { points: scaled.join(" "), style: pen(size * CELL) });
  if (shape === "disc") return element("circle", { cx: x, cy: y, r: (size * CELL) / 2, style: pen(2.5) });
  if (shape === "text") {
    const style = `fill: ${paint(colour)}; font-size: ${(size * CELL) / DIGIT_HEIGHT}px`;
    return element("text", { x, y, style }, text);
  }
  const cells = points.map(([across, down]) => Math.floor(down) * columns + Math.floor(across));
  return shape === "outline" ? element("path", { d: outline(cells, columns, size * CELL), style: pen(2) }) : "";
}

/** The grid's own area, widened by a cell on each side where a clue lies outside it. */
function viewBox(rows, columns, shapes) {
  const points = shapes.flatMap((each) => each.points);
  const beyond = (isOutside) => (points.some(isOutside) ? 1 : 0);
  const [left, top] = [beyond(([x]) => x < 0), beyond(([, y]) => y < 0)];
  const [right, bottom] = [beyond(([x]) => x > columns), beyond(([, y]) => y > rows)];
  return [-left, -top, left + columns + right, top + rows + bottom].map((cells) => cells * CELL).join(" ");
}

function drawGrid(svg, grid, hint) {
  const [givens, entries, solution] = [grid.givens, grid.entries, grid.solution].map((rows) => rows?.join(" ").split(" "));
  const columns = givens.length / grid.givens.length;
  const indexes = (cells) => (cells ?? []).map((cell) => (cell?.row - 1) * columns + cell?.col - 1);
  const houses = (role) => (grid.houses ?? []).filter((house) => house.role === role).map((house) => house.cells);
  const corner = (index) => `translate(${(index % columns) * CELL} ${Math.floor(index / columns) * CELL})`;
  const marked = Object.entries(MARKS).map(([key, mark]) => [mark, indexes(grid[key])]);
  marked.push(["hinted", indexes(hint.cells)], ["shaded", houses("extra").flat()]);

  const classesOf = (index, role) => [role, ...marked.filter(([, cells]) => cells.includes(index)).map(([mark]) => mark)];
  // A cell has a ground and a digit, and the rules' shapes lie between the two.
  const drawCell = (index) => {
    const layers = [
      ["given", givens[index]],
      ["place", indexes([hint.place]).includes(index) && grid.symbols[hint.place.digit - 1]],
      ["entry", entries?.[index]],
      ["solution", solution?.[index]],
    ];
    const [role, symbol] = layers.find(([, value]) => value && value !== ".") ?? ["blank", ""];
    const both = { class: classesOf(index, role).join(" "), transform: corner(index) };
    return [element("rect", { ...both, width: CELL, height: CELL }), element("text", { ...both, x: 50, y: 54 }, symbol)];
  };
  const drawCage = ({ sum, cells }) => [
    element("path", { class: "cages", d: outline(indexes(cells), columns, CAGE_INSET) }),
    element("text", { class: "sum", x: 6, y: 18, transform: corner(Math.min(...indexes(cells))) }, String(sum)),
  ];
  const cells = [...givens.keys()].filter((index) => givens[index] !== "-");
  const walls = element("path", { d: [cells, ...houses("region")].map((each) => outline(each, columns)).join("") });
  const drawn = cells.map(drawCell);
  const shapes = grid.shapes ?? [];
  svg.setAttribute("viewBox", viewBox(grid.givens.length, columns, shapes));
  svg.replaceChildren(
    element("g", { class: "grounds" }, ...drawn.map(([ground]) => ground)),
    walls,
    element("g", { class: "shapes" }, ...shapes.map((each) => drawShape(each, columns))),
    element("g", { class: "digits" }, ...drawn.map(([, digit]) => digit)),
    ...(grid.cages ?? []).flatMap(drawCage),
  );
}

/** The game in play, unless a picture of something else has been read since its last move. */
function subject(gridSensor, gameSensor) {
  const read = gridSensor?.attributes ?? {};
  const game = gameSensor?.attributes;
  const isPlayed = gridSensor && game?.grid?.givens && (game.result === read.result || gameSensor.last_updated > gridSensor.last_updated);
  if (!isPlayed) return { grid: read, game: null };
  // A new game is there to be played, so its answer is left out whatever the reveal mode.
  return { grid: game.result ? game.grid : { ...game.grid, solution: null, status: "playing" }, game };
}

function detail(grid, game, status) {
  const count = (number, noun) => number && `${number} ${noun}${number === 1 ? "" : "s"}`;
  const unchecked = game ? game.unchecked : grid.doubtful?.length;
  const facts = [
    grid.kind,
    grid.difficulty,
    count(grid.mistakes?.length, "mistake"),
    unchecked && `${unchecked} not checked`,
    game?.left && `${game.left} left`,
  ];
  return (grid.status ? grid.reason : status?.attributes.reason) ?? facts.filter(Boolean).join(" · ");
}

class SudokuEdgeCard extends HTMLElement {
  #drawn = [];
  #hinted = {}; // The last hint, and the entries that the grid had when it came.

  constructor() {
    super();
    this.attachShadow({ mode: "open" }).innerHTML = SKELETON;
  }

  static getStubConfig(hass) {
    const isPuzzleSensor = (id) => id.includes("puzzle") && "givens" in hass.states[id].attributes;
    return { entity: Object.keys(hass.states).find(isPuzzleSensor) ?? "sensor.sudoku_puzzle" };
  }

  setConfig(config) {
    if (!/^sensor\./.test(config.entity)) throw new Error("Set entity to the device's Puzzle sensor");
    const sibling = ([option, [domain, ending]]) => [option, config.entity.replace(/^sensor(\..*)puzzle/, `${domain}$1${ending}`)];
    this.config = { ...Object.fromEntries(Object.entries(SIBLINGS).map(sibling)), ...config };
    this.#drawn = [];
  }

  set hass(hass) {
    for (const button of this.shadowRoot.querySelectorAll("button")) {
      button.onclick = () => hass.callService("button", "press", { entity_id: this.config[button.value] });
    }
    const states = ["entity", "status", "last_hint", "grid", "game"].map((option) => hass.states[this.config[option]]);
    if (!this.#drawn.length || states.some((state, position) => state !== this.#drawn[position])) this.#draw(...states);
    this.#drawn = states;
  }

  getCardSize() {
    return 10;
  }

  /** A hint goes when the board changes. */
  #currentHint(lastHint, grid, game) {
    const entries = String(grid.entries);
    if (lastHint !== this.#hinted.lastHint) this.#hinted = { lastHint, entries };
    const hint = lastHint?.attributes ?? {};
    const isOnGrid = game ? hint.game === game.id : !hint.game && hint.result === grid.result;
    return isOnGrid && entries === this.#hinted.entries ? { ...hint, text: lastHint.state } : {};
  }

  #draw(sensor, status, lastHint, gridSensor, gameSensor) {
    const find = (selector) => this.shadowRoot.querySelector(selector);
    const { grid, game } = subject(gridSensor, gameSensor);
    const hint = this.#currentHint(lastHint, grid, game);
    const verdict = grid.status ?? status?.state;
    const headline = game?.finished ? "Finished, and all correct" : (STATUSES.get(verdict) ?? verdict ?? "Sudoku");
    find("h2").textContent = sensor ? headline : `No entity ${this.config.entity}`;
    find("#detail").textContent = detail(grid, game, status);
    find("#rules").textContent = (grid.rules ?? []).join(" ");
    find("#hint").textContent = hint.text ?? "";
    find("svg").style.display = grid.givens ? "" : "none";
    if (grid.givens) drawGrid(find("svg"), grid, hint);
    else find("svg").replaceChildren();
    find("[value=capture]").disabled = !sensor || sensor.state === "unavailable";
    find("[value=hint]").disabled = !["solved", "playing"].includes(verdict) || Boolean(game?.finished);
  }
}

customElements.define("sudoku-edge-card", SudokuEdgeCard);
(window.customCards ??= []).push({ type: "sudoku-edge-card", name: "Sudoku Edge", description: "The latest puzzle, with its answer", preview: true });
