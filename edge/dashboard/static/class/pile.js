// The pile of filled sheets. The device marks them and keeps nothing, so this browser keeps the marks until Clear.
import { sendFile } from "../files/sending.js";
import { Failure, ask, newRequestId } from "../link.js";
import { changed, state, update } from "../state.js";

/** Each file has a `key`, a `name`, its marked `pages`, and `isBusy` or perhaps a `failure`. */
export const pile = { files: [] };

const INTERRUPTED = "The page was closed before this was marked. Add it again.";

const promised = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function openDatabase() {
  const request = indexedDB.open("sudoku-edge pile");
  request.onupgradeneeded = () => request.result.createObjectStore("files", { keyPath: "key" });
  return promised(request);
}

const database = openDatabase();

/** Where storage is forbidden or full, the pile lasts until the page closes. */
function inStore(action) {
  const act = (opened) => promised(action(opened.transaction("files", "readwrite").objectStore("files")));
  return database.then(act).catch(() => null);
}

const keep = (file) => pile.files.includes(file) && inStore((store) => store.put(file));

/**
 * Marking changes nothing on the device, so a file whose pages did not all come is simply sent again.
 * Every try has the same id, so that pages which the device is still marking from an earlier one count too.
 */
async function mark(device, content, file) {
  const id = newRequestId();
  const takePart = (page) => {
    const others = file.pages.filter((other) => other.page !== page.page);
    update(file, { pages: [...others, page].sort((one, other) => one.page - other.page) });
    return file.pages.length === page.pages;
  };
  const attempt = (small) =>
    pile.files.includes(file) && ask(device, "mark", small, { id, answeredOn: "marked", takePart });
  keep(file);
  try {
    await sendFile(device, content, attempt);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    file.failure = error.message;
  }
  update(file, { isBusy: false });
  keep(file);
}

export function markSheets(contents) {
  const batch = `${Date.now()} ${newRequestId()}`;
  contents.forEach((content, place) => {
    const key = `${batch} ${String(place).padStart(6, "0")}`; // The store gives them back in this order.
    const file = { key, name: content.name, pages: [], isBusy: true, failure: null };
    pile.files.push(file);
    mark(state.device, content, file);
  });
  changed();
}

export function clearPile() {
  update(pile, { files: [] });
  inStore((store) => store.clear());
}

inStore((store) => store.getAll()).then((kept) => {
  const restored = (kept ?? []).map((file) => (file.isBusy ? { ...file, isBusy: false, failure: INTERRUPTED } : file));
  update(pile, { files: [...restored, ...pile.files] });
});
