// The list of every device on the broker, and the button that opens it.
import { $, make, onChoice, setAttribute, setButtons, setText } from "./dom.js";
import { go } from "./frame.js";
import { addView, changed, online, state } from "./state.js";
import { count, list, statusName, when } from "./words.js";

const FILTER_FROM = 8; // devices; fewer are taken in at a glance
const collator = new Intl.Collator(undefined, { numeric: true });
const drawn = new WeakMap(); // row: the summary that it shows

const name = (device) => device.name || device.id;
const newRow = () => make("button", { className: "device" }, make("span", { className: "dot" }), make("b"), make("small"));

function condition(device) {
  if (!device.online) return "Offline";
  if (device.camera === "down") return "Camera down";
  return device.status ? list(statusName(device.status), when(device.time)) : "Ready";
}

function fill(row, device) {
  setAttribute(row, "aria-current", device.id === state.id ? "true" : null);
  if (drawn.get(row) === device) return;
  drawn.set(row, device);
  const [dot, title, detail] = row.children;
  row.title = device.id;
  dot.classList.toggle("on", device.online);
  setText(title, name(device));
  setText(detail, condition(device));
}

function drawList() {
  const all = [...state.devices.values()];
  const wanted = $("fleet-filter").value.toLowerCase();
  const shown = all.filter((device) => `${device.id} ${name(device)}`.toLowerCase().includes(wanted));
  shown.sort((a, b) => collator.compare(name(a), name(b)));
  const rows = setButtons($("devices"), shown.map((device) => device.id), newRow);
  rows.forEach((row, position) => {
    fill(row, shown[position]);
    row.tabIndex = row.value === state.id || position === 0 ? 0 : -1; // arrow keys reach the rest
  });
  setText($("fleet-count"), list(count(all.length, "device"), `${all.filter((device) => device.online).length} online`));
  $("fleet-filter").hidden = all.length < FILTER_FROM && !wanted;
  document.body.classList.toggle("several", all.length > 1);
}

function drawSwitcher() {
  const title = state.id && name(state.devices.get(state.id) ?? { id: state.id });
  $("switcher").hidden = !title;
  $("device-dot").classList.toggle("on", online());
  setText($("device-name"), title ?? "");
  document.title = list(title, "Sudoku Edge");
}

$("fleet-filter").oninput = changed;
$("devices").onkeydown = (event) => {
  const neighbour = { ArrowDown: event.target.nextElementSibling, ArrowUp: event.target.previousElementSibling }[event.key];
  if (!neighbour) return;
  event.preventDefault();
  neighbour.focus();
};
onChoice($("devices"), (id) => {
  $("fleet").togglePopover(false);
  go(id, state.view);
});
addView(drawList);
addView(drawSwitcher);
