// The banner that says what is away. It stays at the top of the window, in every view.
import { $, setText } from "../dom.js";
import { waitingSteps } from "../puzzle/moves.js";
import { addView, online, state } from "../state.js";
import { count } from "../words.js";

function trouble() {
  const { device } = state;
  if (state.server === null) return "";
  if (!state.server) return "The dashboard cannot be reached. Trying again…";
  if (!state.broker) return "The broker is away. Trying again…";
  if (!device.id) return "";
  if (!state.summaries.has(device.id)) return "This device is not on the broker.";
  if (state.summaries.get(device.id).silent) return "This device has gone silent. You see the last that it sent.";
  if (!online()) return "This device is offline. You see the last that it sent.";
  return device.status?.camera === "down" ? "The camera is down. Uploading a photo still works." : "";
}

function draw() {
  const waiting = online() ? 0 : waitingSteps(state.device).length;
  setText($("away"), trouble() + (waiting ? ` ${count(waiting, "move")} will be sent later.` : ""));
  $("away").hidden = !trouble();
}

addView(draw);
