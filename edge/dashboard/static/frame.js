// The choice of device and view, kept in the address so that reloading, Back and bookmarks work.
import { $, setAttribute, setText } from "./dom.js";
import { watch } from "./link.js";
import { addView, changed, online, state, unknownDevice } from "./state.js";

const tabs = [...$("tabs").children];

export function go(id, view, { replace = false } = {}) {
  const address = `#${new URLSearchParams({ device: id, view })}`;
  if (address !== location.hash) history[replace ? "replaceState" : "pushState"](null, "", address);
  follow();
}

function follow() {
  const address = new URLSearchParams(location.hash.slice(1));
  const view = address.get("view");
  state.view = tabs.some((tab) => tab.dataset.view === view) ? view : "puzzle";
  if (address.get("device") !== state.id) {
    Object.assign(state, { id: address.get("device"), device: unknownDevice() });
    watch();
  }
  changed();
}

function absence() {
  if (state.server === null) return "";
  if (!state.server) return "The dashboard cannot be reached. Trying again…";
  if (!state.broker) return "The broker is away. Trying again…";
  if (!state.id) return "";
  if (!state.devices.has(state.id)) return "This device is not on the broker.";
  if (!online()) return "This device is offline. What you see is the last that it sent.";
  return state.device.status?.camera === "down" ? "The camera is down. Uploading a photo still works." : "";
}

function draw() {
  if (!state.id && state.devices.size) {
    const devices = [...state.devices.values()];
    return go((devices.find((device) => device.online) ?? devices[0]).id, state.view, { replace: true });
  }
  setText($("away"), absence());
  $("away").hidden = !absence();
  $("nobody").hidden = Boolean(state.id) || !state.broker;
  $("tabs").hidden = !state.id;
  for (const tab of tabs) {
    const current = tab.dataset.view === state.view;
    setAttribute(tab, "aria-current", current ? "page" : null);
    $(tab.dataset.view).hidden = !(current && state.id);
  }
}

for (const tab of tabs) tab.onclick = () => go(state.id, tab.dataset.view);
addEventListener("popstate", follow);
addView(draw);
follow();
