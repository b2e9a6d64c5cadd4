// A hint is a row of slides. The device sends them a stage at a time, and they go when the board changes.
import { ask, report } from "../link.js";
import { hold, isOfScan, showLaterGame } from "../show.js";
import { awaits, changed, online, state } from "../state.js";
import { nameOfGame, sendSteps } from "./moves.js";
import { position } from "./position.js";
import { playsGame } from "./writing.js";

const boardOf = (seen) => JSON.stringify([seen?.filled, seen && [...seen.doubtful]]);

/** `slides` are by their numbers, and `number` is that of the one on the board. */
export function shownHint(seen, { tools } = state.device) {
  if (tools.hint && tools.hint.board !== boardOf(seen)) tools.hint = null;
  return tools.hint;
}

export const slideOf = (hint) => hint?.slides.get(hint.number) ?? null;
export const hasMore = (hint) => Boolean(hint) && hint.number < slideOf(hint).count;

/** The digit's cell is chosen with its slide, so that pressing that digit writes it there. */
export function turnToSlide(device, number) {
  const { tools } = device;
  tools.hint.number = number;
  const { place } = slideOf(tools.hint);
  if (place) tools.selected = position(device).layout.index(place);
  changed();
}

/** Hints that the device's button or another browser asked for are shown too. */
export function takeHint(device, { game, result, grid, stage, slides, request }) {
  const { shown, tools } = device;
  const isOfShown = shown.gameId ? game === shown.gameId : isOfScan(shown, result) && grid === shown.index;
  const seen = isOfShown && playsGame(device) && position(device);
  if (!seen || seen.pending.size || !slides.length) return;
  const earlier = shownHint(seen, device);
  const known = earlier && slideOf(earlier).count === slides[0].count ? earlier.slides : new Map();
  for (const slide of slides) known.set(slide.number, { ...slide, stage, isAlone: !request });
  tools.hint = { board: boardOf(seen), slides: known };
  turnToSlide(device, slides[0].number);
}

export const canHint = (seen) => online() && playsGame(state.device) && !seen.game?.finished;

export async function askHint() {
  const { device } = state;
  const { visit } = device.shown;
  hold();
  showLaterGame(device);
  await sendSteps(device);
  const hint = shownHint(position(device), device);
  if (device.shown.visit !== visit || awaits("hint", device) || (hint && !hasMore(hint))) return;
  if (hint?.slides.has(hint.number + 1)) return turnToSlide(device, hint.number + 1);
  // The device's button sends one slide at a time, so the rest of that slide's stage must be fetched first.
  const { stage = 0, isAlone = false } = slideOf(hint) ?? {};
  const wanted = { ...nameOfGame(device.shown), stage: isAlone ? stage : stage + 1 };
  const answer = await ask(device, "hint", wanted).catch(report("get a hint"));
  if (!isAlone || !answer?.slides.some(({ number }) => number === hint.number) || !device.tools.hint) return;
  device.tools.hint.number = hint.number;
  await askHint();
}
