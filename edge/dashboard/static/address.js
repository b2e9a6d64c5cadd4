// The device, the view and the held puzzle are kept in the address, so that reloading, Back and links work.
import { $, setAttribute } from "./dom.js";
import { placeOf, showPlace } from "./show.js";
import { addView, changed, newDevice, state } from "./state.js";

const MAX_VISITED = 16; // The server lets a page watch so many devices.
// Each view is the section with that id, and belongs to a tab.
const TAB_OF = new Map([
  ["puzzle", "puzzle"],
  ["games", "games"],
  ["scans", "games"],
  ["record", "games"],
  ["class", "class"],
  ["aim", "aim"],
  ["health", "health"],
]);

/** Does something that leads elsewhere, and makes it a step that Back undoes. */
export function navigate(action) {
  const before = address();
  const outcome = action();
  if (address() !== before) {
    history.replaceState(null, "", before);
    history.pushState(null, "", address());
    scrollTo(0, 0);
  }
  return outcome;
}

export const go = (id, view) => navigate(() => turnTo(id, view));

/** `choose` puts a puzzle on the board. */
export function goToPuzzle(choose) {
  navigate(() => {
    choose(state.device);
    turnTo(state.device.id, "puzzle");
  });
}

function turnTo(id, view) {
  state.view = TAB_OF.has(view) ? view : "puzzle";
  if (id !== state.device.id) {
    if (!hasWork(state.device)) state.visited.delete(state.device.id);
    state.device = state.visited.get(id) ?? newDevice(id);
    state.visited.delete(id); // It goes to the end, where the most recent are.
    if (id) state.visited.set(id, state.device);
    if (state.visited.size > MAX_VISITED) state.visited.delete([...state.visited.keys()][0]);
  }
  changed();
}

const hasWork = ({ choices, requests }) => choices > 0 || requests.size > 0;

function address() {
  const { id, shown } = state.device;
  return `#${new URLSearchParams({ device: id, view: state.view, ...placeOf(shown) })}`;
}

function follow() {
  const { device = null, view, ...place } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  turnTo(device, view);
  const asText = (some) => String(new URLSearchParams(some));
  if (asText(place) !== asText(placeOf(state.device.shown))) showPlace(state.device, place);
}

function draw() {
  const { id } = state.device;
  if (!id && state.summaries.size) {
    const summaries = [...state.summaries.values()];
    return turnTo((summaries.find((summary) => summary.online) ?? summaries[0]).id, state.view);
  }
  if (id && address() !== location.hash) history.replaceState(null, "", address());
  $("nobody").hidden = Boolean(id) || !state.broker;
  $("tabs").hidden = !id;
  $("shelves").hidden = !id || TAB_OF.get(state.view) !== "games";
  for (const view of TAB_OF.keys()) $(view).hidden = !id || view !== state.view;
  for (const tab of $("tabs").children) markCurrent(tab, TAB_OF.get(state.view));
  for (const tab of $("shelves").children) markCurrent(tab, state.view);
}

const markCurrent = (tab, view) => setAttribute(tab, "aria-current", tab.value === view ? "page" : null);

for (const tab of [...$("tabs").children, ...$("shelves").children]) tab.onclick = () => go(state.device.id, tab.value);
addEventListener("popstate", follow);
addView(draw);
follow();
