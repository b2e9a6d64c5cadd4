// Capturing and uploading. Every file gets a line that tells how it went, and a PDF gets one for each page.
import { go, goToPuzzle, navigate } from "../address.js";
import { $, make, onChoice, setAttribute, setButtons, setEnabled, setText, toast } from "../dom.js";
import { Failure, ask, newRequestId, report } from "../link.js";
import { awaitAnswers, isOfScan, showPlace } from "../show.js";
import { addView, awaits, changed, nameOf, online, state, update } from "../state.js";
import { outcome } from "../words.js";
import { sendFile } from "./sending.js";

const MAX_LINES = 500;
const LATEST_RESULTS = 50; // So many are searched for answers that came during an outage.
const caughtUp = new WeakMap(); // For each device, its era and the promise of that search.

/** Gives a function that puts the first worthy answer on the board, as a step that Back undoes. */
function awaitOnBoard(device) {
  go(device.id, "puzzle");
  const show = awaitAnswers(device);
  return (result) => (device === state.device && state.view === "puzzle" ? navigate(() => show(result)) : show(result));
}

async function capture() {
  const { device } = state;
  if (awaits("capture")) return;
  await ask(device, "capture", {}, { answeredOn: "result" }).then(awaitOnBoard(device), report("capture"));
}

/** The newest batch stands first. */
export function upload(files) {
  const { device } = state;
  if (!device.id || !files.length) return;
  const show = awaitOnBoard(device);
  const lines = files.map(({ name }) => {
    const request = newRequestId();
    return { key: request, request, name, words: "Waiting…", busy: true, show };
  });
  device.uploads = [...lines, ...device.uploads.filter(({ busy }, place) => busy || place < MAX_LINES)];
  files.forEach((file, place) => send(device, file, lines[place]));
  changed();
}

export const uploadText = (text) => text.trim() && upload([new File([text], "Pasted text")]);

/** The device sends each result once, and may do so before the dashboard is back on the broker. */
function catchUp(device) {
  if (caughtUp.get(device)?.era !== device.era) {
    const take = ({ results }) => results.reverse().forEach((result) => takeUploadedPage(device, result));
    const search = ask(device, "history", { limit: LATEST_RESULTS }).then(take, () => {});
    caughtUp.set(device, { era: device.era, search });
  }
  return caughtUp.get(device).search;
}

async function send(device, file, line) {
  const elsewhere = () => (device === state.device ? "" : `${nameOf(device.id)}: `);
  if (!caughtUp.has(device)) caughtUp.set(device, { era: device.era });
  try {
    await sendFile(device, file, async (small) => {
      await catchUp(device);
      if (!line.busy) return;
      update(line, { words: "Reading…" });
      await ask(device, "scan", small, { id: line.request, answeredOn: "result" });
    });
    if (elsewhere()) toast(`${elsewhere()}${file.name}: ${line.words}`);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    update(line, { words: error.message, busy: false, failed: true });
    toast(`${elsewhere()}Could not upload ${file.name}. ${error.message}`);
  }
}

/** Fills in a file's line, or adds one under it if the file has been answered before. */
function addAnswer(device, request, fields) {
  const last = device.uploads.findLast((line) => line.request === request);
  if (!last) return null;
  const line = last.isAnswered ? { key: newRequestId(), request, name: last.name, show: last.show } : last;
  if (line !== last) device.uploads.splice(device.uploads.indexOf(last) + 1, 0, line);
  update(line, { isAnswered: true, busy: false, failed: false, ...fields });
  return line;
}

/** A line keeps only its result's id, so that it opens with any corrections, and in the reveal mode of that time. */
export function takeUploadedPage(device, result) {
  const { id, corrects, request, main, page } = result;
  const fields = { scan: id, grid: main, words: outcome(result) };
  const corrected = corrects && device.uploads.find((line) => line.scan === corrects);
  if (corrected) return update(corrected, fields);
  const isKnown = (line) => line.firstScan === id || (page && line.request === request && line.page === page);
  if (!device.uploads.some(isKnown)) addAnswer(device, request, { ...fields, firstScan: id, page })?.show(result);
}

/** A PDF can fail after its first pages were read, when its command is no longer awaited. */
export function takeLateRefusal(device, { request, reason }) {
  const isAnswered = device.uploads.some((line) => line.request === request && line.isAnswered);
  if (isAnswered && !device.requests.has(request)) addAnswer(device, request, { words: reason, failed: true });
}

function drawLine(button, { name, page, words, busy, failed, scan }) {
  setText(button.firstChild, page ? `${name}, page ${page}` : name);
  setText(button.lastChild, busy && !online() ? "Waiting for the device…" : words);
  button.classList.toggle("poor", Boolean(failed));
  setAttribute(button, "aria-busy", busy);
  setAttribute(button, "aria-current", isOfScan(state.device.shown, scan) ? "true" : null);
}

function draw() {
  const { uploads } = state.device;
  if (uploads.length && online()) catchUp(state.device);
  const keys = uploads.map((line) => line.key);
  const buttons = setButtons($("uploads"), keys, () => make("button", {}, make("b"), make("small")));
  buttons.forEach((button, place) => drawLine(button, uploads[place]));
  for (const id of ["capture", "aim-capture", "take", "upload"]) setEnabled($(id), online());
  setAttribute($("capture"), "aria-busy", awaits("capture"));
  setAttribute(
    $("upload"),
    "aria-busy",
    uploads.some((line) => line.busy),
  );
}

onChoice($("uploads"), (key) => {
  const { scan, grid } = state.device.uploads.find((line) => line.key === key);
  if (scan) goToPuzzle((device) => showPlace(device, { scan, grid }));
});
$("capture").onclick = capture;
$("aim-capture").onclick = capture;
addView(draw);
