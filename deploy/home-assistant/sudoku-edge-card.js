// A Home Assistant card that draws the latest puzzle of a sudoku-edge device. See docs/integrations.md.

// Option: its domain, and how its entity id ends unless the option says otherwise.
const SIBLINGS = { status: ["sensor", "status"], last_hint: ["sensor", "last_hint"], capture: ["button", "capture"], hint: ["button", "hint"] };
const STATUSES = new Map([
  ["solved", "Solved"],
  ["ambiguous", "More than one solution"],
  ["invalid", "No solution"],
  ["unreadable", "Could not be read"],
  ["no_grid", "No grid in view"],
  ["error", "No picture"],
  ["unknown", "Nothing read yet"],
  ["unavailable", "The device is offline"],
]);
const INDEXES = [...Array(81).keys()];
const BOXES = INDEXES.map((index) => Math.floor(index / 27) * 3 + Math.floor((index % 9) / 3));
const MARKS = { repairs: "repair", doubtful: "doubtful", conflicts: "conflict", mistakes: "mistake" };

const SKELETON = `
<style>
  ha-card { padding: 16px; }
  h2 { margin: 0; font-size: 1.3em; font-weight: 500; }
  p { margin: 2px 0 12px; color: var(--secondary-text-color); }
  #hint { margin: 12px 0 0; color: var(--primary-text-color); }
  #hint:empty { display: none; }
  svg { display: block; overflow: visible; margin: 2px; }
  rect { fill: none; stroke: var(--divider-color); stroke-width: 2; }
  path { fill: none; stroke: var(--primary-text-color); stroke-width: 5; stroke-linecap: square; }
  text { fill: var(--primary-text-color); font-size: 60px; text-anchor: middle; dominant-baseline: central; }
  .diagonal rect { fill: var(--secondary-background-color); }
  .given text { font-weight: 700; }
  .entry text { fill: var(--primary-color); font-family: serif; font-style: italic; text-decoration: underline; }
  .solution text { fill: var(--success-color); font-size: 52px; }
  .repair rect, .doubtful rect { fill: var(--warning-color); fill-opacity: .2; }
  .repair text { text-decoration: overline; }
  .doubtful rect { stroke: var(--warning-color); stroke-width: 6; stroke-dasharray: 10; }
  .mistake rect, .conflict rect { fill: var(--error-color); fill-opacity: .15; }
  .mistake text { fill: var(--error-color); text-decoration: line-through; }
  .conflict rect { stroke: var(--error-color); stroke-width: 6; rx: 50px; }
  .hinted rect { fill: var(--primary-color); fill-opacity: .18; }
  .place rect { fill: var(--primary-color); fill-opacity: 1; }
  .place text { fill: var(--text-primary-color); font-weight: 700; }
  footer { display: flex; gap: 8px; margin-top: 14px; }
  button { flex: 1; min-height: 40px; border: 0; border-radius: 20px; background: var(--primary-color); color: var(--text-primary-color); font: inherit; font-weight: 500; cursor: pointer; }
  button:disabled { opacity: .4; cursor: default; }
</style>
<ha-card>
  <h2></h2><p id="detail"></p>
  <svg viewBox="0 0 900 900" role="img" aria-label="Sudoku grid"></svg>
  <p id="hint"></p>
  <footer><button value="capture">Capture</button><button value="hint">Hint</button></footer>
</ha-card>`;

function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const holds = (cells, index) => Array.isArray(cells) && cells.some((cell) => (cell?.row - 1) * 9 + cell?.col - 1 === index);

function drawCell(puzzle, hint, index) {
  const [row, col] = [Math.floor(index / 9), index % 9];
  const [role, digit] = [
    ["given", puzzle.givens?.[index]],
    ["place", holds([hint.place], index) && hint.place.digit],
    ["entry", puzzle.entries?.[index]],
    ["solution", puzzle.solution?.[index]],
  ].find(([, value]) => Number(value)) ?? ["blank", ""];
  const marks = Object.keys(MARKS).filter((key) => holds(puzzle[key], index)).map((key) => MARKS[key]);
  if (holds(hint.cells, index)) marks.push("hinted");
  if (puzzle.kind === "diagonal" && (row === col || row + col === 8)) marks.push("diagonal");
  const placed = { class: [role, ...marks].join(" "), transform: `translate(${col * 100} ${row * 100})` };
  return shape("g", placed, shape("rect", { width: 100, height: 100 }), shape("text", { x: 50, y: 52 }, String(digit)));
}

function drawBorders(regions) {
  const edges = INDEXES.map((index) => {
    const [x, y] = [(index % 9) * 100, Math.floor(index / 9) * 100];
    const left = x && regions[index] !== regions[index - 1] ? `M${x} ${y}v100` : "";
    return left + (y && regions[index] !== regions[index - 9] ? `M${x} ${y}h100` : "");
  });
  return shape("path", { d: `M0 0H900V900H0Z${edges.join("")}` });
}

function detail(puzzle, status) {
  const mistakes = puzzle.mistakes?.length;
  const facts = [puzzle.kind, puzzle.difficulty, mistakes && `${mistakes} mistake${mistakes === 1 ? "" : "s"}`];
  return status?.attributes.reason ?? facts.filter(Boolean).join(" · ");
}

class SudokuEdgeCard extends HTMLElement {
  #drawn = [];

  constructor() {
    super();
    this.attachShadow({ mode: "open" }).innerHTML = SKELETON;
  }

  static getStubConfig(hass) {
    return { entity: Object.keys(hass.states).find((id) => "givens" in hass.states[id].attributes) ?? "sensor.sudoku_puzzle" };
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
    const states = ["entity", "status", "last_hint"].map((option) => hass.states[this.config[option]]);
    if (!this.#drawn.length || states.some((state, position) => state !== this.#drawn[position])) this.#draw(...states);
    this.#drawn = states;
  }

  getCardSize() {
    return 10;
  }

  #draw(sensor, status, lastHint) {
    const find = (selector) => this.shadowRoot.querySelector(selector);
    const puzzle = sensor?.attributes ?? {};
    const current = puzzle.result && lastHint?.attributes.result === puzzle.result && !lastHint.attributes.puzzle;
    const hint = current ? lastHint.attributes : {};
    find("h2").textContent = sensor ? (STATUSES.get(status?.state) ?? status?.state ?? "Sudoku") : `No entity ${this.config.entity}`;
    find("#detail").textContent = detail(puzzle, status);
    find("#hint").textContent = current ? lastHint.state : "";
    find("svg").replaceChildren(...INDEXES.map((index) => drawCell(puzzle, hint, index)), drawBorders(puzzle.regions ?? BOXES));
    find("[value=capture]").disabled = !sensor || sensor.state === "unavailable";
    find("[value=hint]").disabled = status?.state !== "solved";
  }
}

customElements.define("sudoku-edge-card", SudokuEdgeCard);
(window.customCards ??= []).push({ type: "sudoku-edge-card", name: "Sudoku Edge", description: "The latest puzzle, with its answer", preview: true });
