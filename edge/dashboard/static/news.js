// What each message from the server does to the state. A retained topic that was cleared comes as null.
import { toast } from "./dom.js";
import { takeLateRefusal, takeUploadedPage } from "./files/uploads.js";
import { waitAnew } from "./link.js";
import { takeHint } from "./puzzle/hints.js";
import { forgetStep } from "./puzzle/moves.js";
import { takeGame, takeNewReveal, takeResult, takeSnapshot } from "./show.js";
import { state } from "./state.js";

const TAKE_TURNS = ["scan", "mark"]; // The device reads one file at a time, whoever sent it.

const handlers = {
  result(device, result) {
    takeResult(device, result);
    if (result) takeUploadedPage(device, result);
    if (result?.trigger === "upload") waitAnew(device, TAKE_TURNS);
  },
  marked: (device) => waitAnew(device, TAKE_TURNS),
  booklet: (device) => waitAnew(device, ["booklet"]),
  game(device, game) {
    if (!game) return;
    takeGame(device, game);
    forgetStep(device, game.request);
  },
  reveal(device, mode) {
    if (device.reveal !== null && mode !== device.reveal) {
      if ([mode, device.reveal].includes("solution")) device.era += 1;
      device.tools.hint = null;
      takeNewReveal(device, mode);
    }
    device.reveal = mode;
  },
  status(device, status) {
    device.status = { ...status, at: performance.now() };
    device.bestFocus = Math.max(device.bestFocus, status.focus ?? 0);
  },
  error(device, error) {
    if (error.request)
      takeLateRefusal(device, error); // Any other with a request is told to whoever asked.
    else if (device === state.device) toast(error.reason);
  },
  preview(device, picture) {
    device.preview = { ...picture, at: performance.now() };
  },
  auto(device, setting) {
    device.auto = setting === "ON";
  },
  record(device, record) {
    device.record = record;
  },
  rules(device, catalogue) {
    device.catalogue = catalogue;
  },
  snapshot: takeSnapshot,
  hint: takeHint,
};

function takeFleet({ broker, devices, gone, complete }) {
  if (complete) state.summaries.clear();
  for (const summary of devices) state.summaries.set(summary.id, summary);
  for (const id of gone) state.summaries.delete(id);
  state.server = true;
  state.broker = broker;
}

export function receive({ type, device, data }) {
  if (type === "fleet") takeFleet(data);
  else if (state.visited.has(device)) handlers[type]?.(state.visited.get(device), data);
}
