// The list of every device on the broker, and the button that opens it.
import { go } from "../address.js";
import { $, make, onChoice, setAttribute, setButtons, setText } from "../dom.js";
import { addView, changed, connected, nameOf, state } from "../state.js";
import { count, list, statusName, when } from "../words.js";

const FILTER_FROM_DEVICES = 8; // Fewer are taken in at a glance.
const collator = new Intl.Collator(undefined, { numeric: true });
const drawn = new WeakMap(); // The summary that each row shows.
const UNKNOWN = ["unknown", "Not known"];

function newRow() {
  return make("button", { className: "device" }, make("span", { className: "dot" }), make("b"), make("small"));
}

/** The class of the device's dot, and its condition in words. */
function condition(summary) {
  if (!connected() || !summary) return UNKNOWN;
  if (!summary.online) return ["off", summary.silent ? "Silent" : "Offline"];
  if (!summary.heard) return ["unknown", "Not heard yet"];
  if (summary.camera === "down") return ["sick", "Camera down"];
  if (summary.storage_trouble) return ["sick", "Storage trouble"];
  return ["on", summary.status ? list(statusName(summary.status), when(summary.time)) : "Ready"];
}

function fill(row, summary) {
  setAttribute(row, "aria-current", summary.id === state.device.id ? "true" : null);
  const subject = connected() ? summary : UNKNOWN;
  if (drawn.get(row) === subject) return;
  drawn.set(row, subject);
  const [dot, title, detail] = row.children;
  const [look, words] = condition(summary);
  row.title = summary.id;
  dot.className = `dot ${look}`;
  setText(title, nameOf(summary.id));
  setText(detail, list(words, !nameOf(summary.id).includes(summary.id) && summary.id));
}

function drawList() {
  const all = [...state.summaries.values()];
  const wanted = $("fleet-filter").value.toLowerCase();
  const listed = all.filter(({ id }) => `${id} ${nameOf(id)}`.toLowerCase().includes(wanted));
  listed.sort((one, other) => collator.compare(nameOf(one.id), nameOf(other.id)));
  const ids = listed.map(({ id }) => id);
  setButtons($("devices"), ids, newRow).forEach((row, position) => {
    fill(row, listed[position]);
    row.tabIndex = row.value === state.device.id || position === 0 ? 0 : -1; // Arrow keys reach the rest.
  });
  const present = all.filter((summary) => summary.online);
  setText($("fleet-count"), list(count(all.length, "device"), connected() && `${present.length} online`));
  $("fleet-filter").hidden = all.length < FILTER_FROM_DEVICES && !wanted;
  document.body.classList.toggle("several", all.length > 1);
}

/** The words that another device's name also begins with, which give way where room is short, and the rest. */
function nameInTwoParts(id) {
  const name = fullName(id);
  const others = [...state.summaries.keys()].filter((other) => other !== id).map(nameOf);
  const starts = [...name.matchAll(/[ _-]/g)].map(({ index }) => name.slice(0, index + 1));
  const shared = starts.findLast((start) => others.some((other) => `${other} `.startsWith(start))) ?? "";
  return [shared, name.slice(shared.length)];
}

function fullName(id) {
  const hasTwin = [...state.summaries.keys()].some((other) => other !== id && nameOf(other) === nameOf(id));
  return hasTwin ? `${nameOf(id)} ${id}` : nameOf(id);
}

function drawSwitcher() {
  const { id } = state.device;
  const [look, words] = condition(state.summaries.get(id));
  $("switcher").hidden = !id;
  $("switcher").title = `${words}. Choose a device`;
  $("device-dot").className = `dot ${look}`;
  const [shared, own] = id ? nameInTwoParts(id) : ["", ""];
  setText($("device-name").firstElementChild, shared);
  setText($("device-name").lastElementChild, own);
  document.title = list(nameOf(id), "Sudoku Edge");
}

$("fleet-filter").oninput = changed;
$("devices").onkeydown = (event) => {
  const { nextElementSibling, previousElementSibling } = event.target;
  const neighbour = { ArrowDown: nextElementSibling, ArrowUp: previousElementSibling }[event.key];
  if (!neighbour) return;
  event.preventDefault();
  neighbour.focus();
};
// An open list would hide whatever the Tab key reaches next.
$("fleet").addEventListener("focusout", ({ relatedTarget }) => {
  if (relatedTarget && !relatedTarget.closest("#fleet, #switcher")) $("fleet").togglePopover(false);
});
onChoice($("devices"), (id) => {
  $("fleet").togglePopover(false);
  go(id, state.view);
});
addView(drawList, drawSwitcher);
