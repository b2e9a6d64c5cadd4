// Everything that the page knows. Views draw from it, and are redrawn together when it changes.

export const state = {
  server: null, // Null until the first answer, then whether the dashboard can be reached.
  broker: false,
  summaries: new Map(), // A line about each device on the broker, by id.
  visited: new Map(), // The devices that are shown or worked on, by id.
  device: newDevice(null), // The one that is shown.
  view: "puzzle",
};

export function newDevice(id) {
  return {
    id,
    result: null, // The latest.
    snapshot: null,
    status: null,
    reveal: null,
    auto: null,
    preview: null,
    bestFocus: 0,
    record: null,
    catalogue: { rules: [], kinds: [], difficulties: [] }, // What it can check and make.
    games: new Map(), // By id, the latest last.
    era: 0, // It grows at an outage and when solutions are shown or hidden. What was fetched is then fetched again.
    shown: newShown(), // Only show.js sets this.
    tools: newTools(),
    choices: 0, // How often the person has chosen or touched a puzzle.
    corrections: [], // Those that the device has not yet answered, oldest first.
    uploads: [],
    requests: new Map(), // The commands that await an answer, by request id.
  };
}

/** What is on the board: a scan, a game, or a game with the scan of its sheet. */
export function newShown(fields = {}) {
  return Object.freeze({
    visit: Symbol(), // It stays the same through corrections and new photos of one sheet.
    held: false, // Somebody chose it, so a new scan does not replace it.
    isOfPhoto: false, // What was chosen is this scan rather than its game.
    resultId: null, // An address gives this before the result is there.
    result: null,
    index: 0, // The puzzle's place among the result's grids.
    earlierIds: [], // The results that it has been through.
    snapshot: null, // The photo with the reading drawn on it, in base64.
    photo: null, // The same with nothing drawn.
    gameId: null,
    laterGameId: null, // The game of this scan's sheet, if that has gone on to a later photo.
    replays: false,
    ...fields,
  });
}

/** How the person is working on what is shown. */
export function newTools() {
  return {
    selected: null, // A cell's index.
    correcting: false,
    role: null, // Whether a corrected symbol is a "given" or an "entry", once the person has said.
    draft: null, // The cage or rule that is being added or mended.
    hint: null,
    replay: null,
    hasPlayed: false,
    isPlayedAtDesk: false, // Its game has been changed by pencil or by the device's button meanwhile.
    wantsFocus: false, // It was just started, so the keyboard goes to its board.
    wantsAnswer: false, // A puzzle that was made to be played hides its answer until this is said.
  };
}

/** Whether anything that is said about the devices is current. */
export const connected = () => Boolean(state.server && state.broker);

export const online = (device = state.device) => connected() && Boolean(state.summaries.get(device.id)?.online);

export const nameOf = (id) => state.summaries.get(id)?.name || id;

export function awaits(command, device = state.device) {
  return [...device.requests.values()].some((request) => request.command === command);
}

const views = [];
let scheduled = false;

export function addView(...draws) {
  views.push(...draws);
}

export function changed() {
  if (scheduled) return;
  scheduled = true;
  queueMicrotask(() => {
    scheduled = false;
    for (const draw of views) draw();
  });
}

/** Sets fields of any part of the state, and redraws. */
export function update(part, fields) {
  Object.assign(part, fields);
  changed();
}
