// What each message from the server does to the state. A retained topic that was cleared comes as null.
import { toast } from "./dom.js";
import { state, unknownHistory } from "./state.js";

const handlers = {
  result(device, result) {
    if (result?.id !== device.result?.id) {
      if (!result?.corrects && !device.earlier) device.index = 0;
      device.hint = null;
      device.history.fresh = false;
    }
    device.result = result;
  },
  reveal(device, mode) {
    if (device.reveal !== null && mode !== device.reveal) {
      Object.assign(device, { hint: null, earlier: null, history: unknownHistory() });
      if (holdsSolution(device.result) && mode !== "solution") device.snapshot = null;
    }
    device.reveal = mode;
  },
  status(device, status) {
    device.status = status;
    device.bestFocus = Math.max(device.bestFocus, status?.focus ?? 0);
  },
  error(_, { request, reason }) {
    if (!request) toast(reason); // others are told to whoever asked
  },
  preview: (device, picture) => (device.preview = { ...picture, at: performance.now() }),
  snapshot: (device, picture) => (device.snapshot = picture),
  hint: (device, hint) => (device.hint = hint),
  auto: (device, setting) => (device.auto = setting === "ON"),
};

const holdsSolution = (result) => Boolean(result?.puzzles.some((puzzle) => puzzle.solution));

/** True between a change of mode and the device's rewrite of its result: the old answer must not show. */
export const spoils = (result) => ![null, "solution"].includes(state.device.reveal) && holdsSolution(result);

function fleet({ broker, devices, gone, complete }) {
  if (complete) state.devices.clear();
  for (const summary of devices) state.devices.set(summary.id, summary);
  for (const id of gone) state.devices.delete(id);
  Object.assign(state, { server: true, broker });
}

export function receive({ type, device, data }) {
  if (type === "fleet") fleet(data);
  else if (device === state.id) handlers[type]?.(state.device, data);
}
