// The switches that outlast a puzzle and a reload.
import { changed } from "../state.js";
import { forBrowser, forTab } from "../storage.js";

const SHELVES = { candidates: forBrowser, noting: forTab, zoomed: forTab };

export const options = Object.fromEntries(
  Object.entries(SHELVES).map(([name, shelf]) => [name, Boolean(shelf.get(name))]),
);

export function setOption(name, isOn = !options[name]) {
  options[name] = isOn;
  SHELVES[name].set(name, isOn);
  changed();
}
