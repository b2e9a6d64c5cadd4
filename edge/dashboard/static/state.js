// Everything that the page knows. Views draw from it, and are redrawn together when it changes.

export const state = {
  server: null, // null until the first answer, then whether the dashboard can be reached
  broker: false,
  devices: new Map(), // id: summary
  id: null,
  view: "puzzle",
  device: unknownDevice(),
  busy: new Set(), // commands that wait for an answer
};

export function unknownDevice() {
  return {
    result: null,
    snapshot: null,
    status: null,
    reveal: null,
    auto: null,
    hint: null,
    preview: null,
    bestFocus: 0,
    history: unknownHistory(),
    earlier: null, // a result from the history, shown in place of the latest
    index: 0, // which of the picture's puzzles is shown
  };
}

export function unknownHistory() {
  return { results: [], fresh: false, more: false };
}

export const online = () => Boolean(state.server && state.broker && state.devices.get(state.id)?.online);
export const shownResult = () => state.device.earlier ?? state.device.result;
export const shownPuzzle = () => shownResult()?.puzzles[state.device.index];

const views = [];
let scheduled = false;

export function addView(draw) {
  views.push(draw);
}

export function changed() {
  if (scheduled) return;
  scheduled = true;
  queueMicrotask(() => {
    scheduled = false;
    for (const draw of views) draw();
  });
}
