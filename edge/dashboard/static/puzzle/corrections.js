// Corrections mend a reading. Each makes a new result, so they go one at a time, each on top of the one before.
import { ask, pause, report } from "../link.js";
import { adopt, hold, isOfScan } from "../show.js";
import { changed } from "../state.js";

/** `change` has any of `cells`, `kind`, `cages`, `constraints` and `remove`. Gives whether the device took it. */
export const correct = (device, change) => queue(device, "correct", { grid: device.shown.index, ...change });

/** `command` is "undo" or "redo". The device keeps what each correction replaced. */
export const retrace = (device, command) => queue(device, command, {});

function queue(device, command, change) {
  hold(device);
  const { visit, resultId } = device.shown;
  return new Promise((done) => {
    device.corrections.push({ visit, id: resultId, command, change, done });
    if (device.corrections.length === 1) sendAll(device);
    changed();
  });
}

export const pendingCorrections = (device) => device.corrections.filter(({ visit }) => visit === device.shown.visit);

/** The corrected cells of the shown puzzle that the device has not confirmed. */
export const pendingCells = (device) => pendingCorrections(device).flatMap(({ change }) => change.cells ?? []);

async function deliver(device, correction) {
  const isShown = () => correction.visit === device.shown.visit;
  const id = isShown() ? device.shown.resultId : correction.id;
  let answer;
  try {
    answer = await ask(device, correction.command, { id, ...correction.change }, { answeredOn: "result" });
  } catch (error) {
    if (error.code !== "rate_limited") throw error;
    return pause().then(() => deliver(device, correction));
  }
  for (const later of device.corrections) if (later.visit === correction.visit) later.id = answer.id;
  if (!isShown() || isOfScan(device.shown, answer.id)) return;
  // If another browser corrected the same result first, the board has followed that one, and this goes on top.
  if (device.shown.resultId === id || correction.command !== "correct") adopt(device, answer);
  else await deliver(device, correction);
}

async function sendAll(device) {
  while (device.corrections.length) {
    const [correction] = device.corrections;
    try {
      await deliver(device, correction);
      correction.done(true);
    } catch (error) {
      report(correction.command === "correct" ? "correct the puzzle" : correction.command)(error);
      correction.done(false);
    }
    device.corrections.shift();
    changed();
  }
}
