// A move, an undo and a redo are each one step. Steps show at once, and go to the device one by one.
//
// They wait in the browser's storage, so they outlive an outage and the tab, and any tab may send them. Each has a key,
// and the device makes a step only once however often that key comes.
import { Failure, ask, newRequestId, pause, report, tell } from "../link.js";
import { isOfScan } from "../show.js";
import { addView, changed, online, state } from "../state.js";
import { forBrowser } from "../storage.js";

const sending = new WeakMap(); // For each device, a promise that ends when its steps have all been answered.

export const waitingSteps = (device) => forBrowser.get(`steps ${device.id}`) ?? [];

function keep(device, steps) {
  forBrowser.set(`steps ${device.id}`, steps);
  changed();
}

export function forgetStep(device, key) {
  const steps = waitingSteps(device);
  const others = steps.filter((step) => step.key !== key);
  if (others.length < steps.length) keep(device, others);
}

/** How a command names the shown puzzle: by its game if that is known, and else by its scan. */
export const nameOfGame = ({ gameId, resultId, index }) => (gameId ? { game: gameId } : { id: resultId, grid: index });

/** The steps on the shown puzzle that the device has not confirmed. */
export function pendingSteps(device) {
  const { shown } = device;
  const isShown = ({ game, id, grid }) => (game ? game === shown.gameId : isOfScan(shown, id) && grid === shown.index);
  return waitingSteps(device).filter((step) => isShown(step.of));
}

/** `command` is "undo", "redo", or "move" with its `cells`. */
export function takeStep(device, command, cells) {
  device.tools.hasPlayed = true;
  keep(device, [...waitingSteps(device), { key: newRequestId(), of: nameOfGame(device.shown), command, cells }]);
}

async function deliver(device, { key, of, command, cells }) {
  const game = of.game ?? (await ask(device, "game", of)).id;
  await ask(device, command, { game, key, cells }, { id: key, answeredOn: "game" });
}

async function sendAll(device) {
  while (waitingSteps(device).length && online(device)) {
    const [step] = waitingSteps(device);
    try {
      await deliver(device, step);
    } catch (error) {
      if (error instanceof Failure && error.passing) {
        await pause();
        continue;
      }
      report(step.command === "move" ? "make that move" : step.command)(error);
    }
    forgetStep(device, step.key);
  }
}

/** Starts sending if there is anything to send, and ends when it has been answered or the device has gone. */
export function sendSteps(device) {
  if (!sending.has(device) && online(device) && waitingSteps(device).length) {
    const done = sendAll(device).finally(() => {
      sending.delete(device);
      changed();
    });
    sending.set(device, done);
  }
  return sending.get(device);
}

/** Leaving the tab stops the clock only if the game is played here. Somebody at the desk may be thinking. */
function stopClock() {
  const { shown, tools } = state.device;
  if (!document.hidden || !tools.hasPlayed || tools.isPlayedAtDesk || !shown.gameId) return;
  tell("game", JSON.stringify({ game: shown.gameId, pause: true })).catch(() => {});
}

addEventListener("visibilitychange", stopClock);
addEventListener("storage", changed);
addView(() => state.visited.forEach(sendSteps));
