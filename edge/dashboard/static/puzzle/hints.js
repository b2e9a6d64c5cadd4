// Hints come a stage at a time, and go when the board changes.
import { ask, report } from "../link.js";
import { awaits, online, state } from "../state.js";
import { nameOfGame, sendMoves } from "./moves.js";
import { position } from "./position.js";
import { hold, isCorrecting } from "./shown.js";

const boardOf = (seen) => seen?.filled.join(" ");

export function shownHint(seen, { shown } = state.device) {
  if (shown.hint && shown.hint.board !== boardOf(seen)) shown.hint = null;
  return shown.hint;
}

/** Hints that the device's button or another browser asked for are shown too. */
export function takeHint(device, hint) {
  const { shown } = device;
  const isForReading = hint.result === shown.result?.id && hint.grid === shown.index;
  if (hint.game ? hint.game !== shown.gameId : !isForReading) return;
  const seen = position(device);
  if (!seen || seen.pending.size) return;
  // Whoever has been through the steps and asks for the digit is not sent back to the first.
  const wasExplained = shownHint(seen, device)?.steps.length > 0;
  shown.hint = { ...hint, board: boardOf(seen), step: wasExplained ? Math.max(0, hint.steps.length - 1) : 0 };
}

export function canHint(seen) {
  return online() && seen.grid.status === "solved" && !isCorrecting(state.device) && !seen.game?.finished;
}

export const hasMore = (hint) => Boolean(hint) && hint.stage < hint.stages;

export async function askHint() {
  const { device } = state;
  const { shown } = device;
  hold();
  await sendMoves(device);
  const hint = shownHint(position(device), device);
  if (device.shown !== shown || awaits("hint", device) || (hint && !hasMore(hint))) return;
  const stage = (hint?.stage ?? 0) + 1;
  const command = { ...nameOfGame(shown), stage };
  await ask(device, "hint", command).catch(report("get a hint"));
}

/** What is drawn for a hint: one step at a time, and the digit only with the last. */
export function drawnHint(hint) {
  const step = hint.steps[hint.step];
  const isLast = hint.step >= hint.steps.length - 1;
  return {
    cells: step?.cells ?? hint.cells,
    pattern: step?.pattern ?? [],
    removes: step?.removes ?? [],
    removed: hint.steps.slice(0, hint.step).flatMap((earlier) => earlier.removes),
    place: isLast ? hint.place : null,
  };
}
