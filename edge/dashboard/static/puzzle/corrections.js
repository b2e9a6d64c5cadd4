// Corrections mend a reading. Each makes a new result, so they go one at a time, each on top of the one before.
import { ask, pause, report } from "../link.js";
import { changed } from "../state.js";
import { adopt } from "./shown.js";

/** `change` has any of `cells`, `kind` and `cages`. `inverse` is the change that undoes it. */
export function correct(device, change, inverse) {
  const { shown } = device;
  shown.held = true;
  if (inverse) shown.inverses.push(inverse);
  device.corrections.push({ shown, change, inverse });
  if (device.corrections.length === 1) sendAll(device);
  changed();
}

export function undoCorrection(device) {
  correct(device, device.shown.inverses.pop());
}

/** The corrected cells of the shown puzzle that the device has not confirmed. */
export function pendingCells(device) {
  const own = device.corrections.filter(({ shown }) => shown === device.shown);
  return own.flatMap(({ change }) => change.cells ?? []);
}

async function deliver(device, shown, change) {
  const { id } = shown.result;
  let answer;
  try {
    answer = await ask(device, "correct", { id, grid: shown.index, ...change });
  } catch (error) {
    if (error.code !== "rate_limited") throw error;
    return pause().then(() => deliver(device, shown, change));
  }
  if (shown.followed.has(answer.id)) return;
  // If another browser corrected the same result first, the board has followed that one, and this goes on top.
  if (shown.result.id === id) adopt(device, shown, answer);
  else await deliver(device, shown, change);
}

async function sendAll(device) {
  while (device.corrections.length) {
    const [{ shown, change, inverse }] = device.corrections;
    try {
      await deliver(device, shown, change);
    } catch (error) {
      shown.inverses = shown.inverses.filter((other) => other !== inverse);
      report("correct the puzzle")(error);
    }
    device.corrections.shift();
    changed();
  }
}
