// Corrections mend a reading. Each makes a new result, so they go one at a time, each on top of the one before.
import { ask, persist, report } from "../link.js";
import { adopt, hold, isOfScan } from "../show.js";
import { changed } from "../state.js";

const MOST_TRIES = 3;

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

/** A result never changes, so the same command about it may be sent again after an outage. */
function askPatiently(device, { command, change }, id) {
  return persist(device, () => ask(device, command, { id, ...change }, { answeredOn: "result" }));
}

/** If another browser corrected the same result first, the answer lacks that correction, so this one goes on top. */
async function deliver(device, correction) {
  const isShown = () => correction.visit === device.shown.visit;
  const answers = [];
  const newestBase = () => [...device.shown.earlierIds, device.shown.resultId].findLast((id) => !answers.includes(id));
  let answer;
  do {
    answer = await askPatiently(device, correction, isShown() ? newestBase() : correction.id);
    answers.push(answer.id);
  } while (
    isShown() &&
    correction.command === "correct" &&
    answer.undo_to !== newestBase() &&
    answers.length < MOST_TRIES
  );
  for (const later of device.corrections) if (later.visit === correction.visit) later.id = answer.id;
  if (isShown() && !isOfScan(device.shown, answer.id)) adopt(device, answer);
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
