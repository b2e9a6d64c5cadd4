// Adding, mending and removing a cage or any other rule. The device's catalogue says what each rule takes.
import { $, setAttribute, setEnabled, setOptions, setText, toast } from "../dom.js";
import { hold } from "../show.js";
import { addView, online, state, update } from "../state.js";
import { count, fullStop, sentence } from "../words.js";
import { correct } from "./corrections.js";
import { position } from "./position.js";
import { selectedCell } from "./writing.js";

const CAGE = "cage"; // A grid lists these apart from its other constraints.
const ORDERED = ["line", "pair", "diagonal"];
const RUN_TO_THE_EDGE = ["row_or_column", "diagonal"];

const offered = () => state.device.catalogue.rules;

/** A rule that the catalogue lacks can still be moved or removed. */
function infoOf(rule) {
  const unknown = { rule, title: rule, placing: "line", how: "its cells", most_values: 0, values_are: "" };
  return offered().find((info) => info.rule === rule) ?? unknown;
}

/** What is there to mend: all that lies on the cell, then the rules of the whole grid. */
function present(layout, index) {
  const cage = layout.cageOf(index);
  const cages = cage ? [{ rule: CAGE, cells: cage.cells, values: [cage.sum] }] : [];
  return [...cages, ...layout.constraintsOf(index), ...layout.constraints.filter(({ cells }) => !cells.length)];
}

/** `original` is what is being mended, if anything. `mendable` are the others that the picker offers. */
function begin(info, original, mendable, cells = original?.cells ?? []) {
  const isOrdered = ORDERED.includes(info.placing);
  const draft = { info, original, mendable, isOrdered, cells: info.placing === "nowhere" ? [] : cells };
  $("rule-values").value = original?.values.join(" ") ?? "";
  update(state.device.tools, { correcting: true, hint: null, draft });
}

export function openRules() {
  const seen = position();
  const index = selectedCell(seen);
  const mendable = present(seen.layout, index);
  const onCell = mendable.find(({ cells }) => cells.length);
  hold();
  if (onCell) begin(infoOf(onCell.rule), onCell, mendable);
  else begin(infoOf(CAGE), null, mendable, state.device.tools.selected === null ? [] : [index]);
  queueMicrotask(() => $("rule").focus({ preventScroll: true }));
}

function pick() {
  const { mendable, cells, original } = state.device.tools.draft;
  const [action, name] = $("rule").value.split(" ");
  if (action === "mend") begin(infoOf(mendable[name].rule), mendable[name], mendable);
  else begin(infoOf(name), null, mendable, original ? [] : cells);
}

/** Two cells give the direction of a rule that runs from edge to edge. */
function extended(layout, [first, second]) {
  const [from, to] = [layout.place(first), layout.place(second)];
  const [right, down] = [Math.sign(to.col - from.col), Math.sign(to.row - from.row)];
  const run = (start, way) => {
    const next = layout.beside(start, way * right, way * down);
    return layout.cells.includes(next) ? [start, ...run(next, way)] : [start];
  };
  return run(run(first, -1).at(-1), 1);
}

export function toggleDraftCell(index) {
  const { draft } = state.device.tools;
  const { placing } = draft.info;
  if (placing === "nowhere") return;
  const others = draft.cells.filter((cell) => cell !== index);
  let cells = draft.cells.includes(index) ? others : [...others, index];
  if (placing === "cell" || (RUN_TO_THE_EDGE.includes(placing) && draft.cells.length > 1)) cells = [index];
  else if (RUN_TO_THE_EDGE.includes(placing) && cells.length === 2) cells = extended(position().layout, cells);
  update(draft, { cells });
}

/** The correction that takes away `before` and puts in `after`, either of which may be null. */
function exchange(before, after) {
  const { layout } = position();
  const onWire = ({ rule, cells, values }) => ({ rule, values, cells: cells.map((index) => layout.place(index)) });
  const [remove, constraints] = [before, after].map((one) => (one ? [onWire(one)] : []));
  return { remove, constraints };
}

/** After a new one the editor stays open for the next. One that is refused comes back, to be put right. */
async function save(event) {
  event.preventDefault();
  const { tools } = state.device;
  const { draft } = tools;
  const { info, original, cells } = draft;
  const typed = $("rule-values").value;
  const values = info.most_values ? (typed.match(/\d+/g) ?? []).map(Number) : [];
  if (!cells.length && info.placing !== "nowhere") return toast(`Choose ${info.how}.`);
  if (values.length < info.fewest_values) return toast(`Type ${info.values_are} first.`);
  const saving = correct(state.device, exchange(original, { rule: info.rule, cells, values }));
  if (original || info.placing === "nowhere") close();
  else begin(info, null, []);
  if ((await saving) || tools !== state.device.tools || tools.draft?.cells.length) return;
  $("rule-values").value = typed;
  update(tools, { draft });
}

function remove() {
  correct(state.device, exchange(state.device.tools.draft.original, null));
  close();
}

const close = () => update(state.device.tools, { draft: null });

function draw() {
  const { draft } = state.device.tools;
  $("rule-editor").hidden = !draft;
  if (!draft) return;
  const { info, original, mendable, cells } = draft;
  const toMend = mendable.map(({ rule }, place) => [`mend ${place}`, `Mend: ${sentence(infoOf(rule).title)}`]);
  setOptions($("rule"), [...toMend, ...offered().map(({ rule, title }) => [`add ${rule}`, `Add: ${sentence(title)}`])]);
  $("rule").value = original ? `mend ${mendable.indexOf(original)}` : `add ${info.rule}`;
  const how = RUN_TO_THE_EDGE.includes(info.placing)
    ? `Choose ${info.how}. The first two are enough`
    : `Choose ${info.how}`;
  const chosen = cells.length ? ` ${count(cells.length, "cell")} chosen.` : "";
  setText($("rule-how"), fullStop(info.placing === "nowhere" ? info.words : how) + chosen);
  $("rule-values").hidden = !info.most_values;
  for (const name of ["aria-label", "placeholder"]) setAttribute($("rule-values"), name, sentence(info.values_are));
  setAttribute($("rule-values"), "inputmode", info.most_values > 1 ? "text" : "numeric");
  $("rule-remove").hidden = !original;
  for (const id of ["rule-save", "rule-remove"]) setEnabled($(id), online());
}

$("edit-rules").onclick = openRules;
$("rule").onchange = pick;
$("rule-editor").onsubmit = save;
$("rule-remove").onclick = remove;
$("rule-close").onclick = close;
addView(draw);
