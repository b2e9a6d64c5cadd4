// Capture, upload, hint and copy: by button, by key, or by dropping or pasting a photo.
import { asText } from "./cells.js";
import { $, make, setAttribute, toast } from "./dom.js";
import { go } from "./frame.js";
import { ask } from "./link.js";
import { addView, online, shownPuzzle, shownResult, state } from "./state.js";

const COMMANDS = { capture: "capture", "aim-capture": "capture", take: "scan", upload: "scan", "ask-hint": "hint" };
const SHORTCUTS = new Map([["c", "capture"], ["u", "upload"], ["h", "ask-hint"]]);

function scan(command, photo) {
  if (state.device.earlier) Object.assign(state.device, { earlier: null, index: 0 });
  go(state.id, "puzzle");
  if (!state.busy.has(command)) ask(command, photo);
}

function upload(photo) {
  if (photo && state.id) scan("scan", photo);
}

async function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // Browsers keep the clipboard interface from plain http:// pages, which is how a Pi serves this one.
  const area = document.body.appendChild(make("textarea", { value: text, className: "offscreen", readOnly: true }));
  area.select();
  const copied = document.execCommand("copy");
  area.remove();
  $("copy").focus();
  if (!copied) throw new Error();
}

function draw() {
  for (const [id, command] of Object.entries(COMMANDS)) {
    $(id).disabled = !online() || (command === "hint" && shownPuzzle()?.status !== "solved");
    setAttribute($(id), "aria-busy", state.busy.has(command));
  }
  $("copy").disabled = !shownPuzzle();
}

$("capture").onclick = $("aim-capture").onclick = () => scan("capture");
$("ask-hint").onclick = () => ask("hint", JSON.stringify({ id: shownResult().id, puzzle: state.device.index }));
$("copy").onclick = () =>
  copy(asText(shownPuzzle())).then(
    () => toast("Copied the puzzle as nine lines of text."),
    () => toast("The browser would not let the page copy."),
  );
for (const id of ["take", "upload"]) {
  const input = $(`${id}-file`);
  $(id).onclick = () => input.click();
  input.onchange = () => {
    upload(input.files[0]);
    input.value = ""; // so that the same photo can be chosen again
  };
}

addEventListener("keydown", (event) => {
  const elsewhere = event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.target.closest("input, dialog");
  if (!elsewhere && state.view === "puzzle" && SHORTCUTS.has(event.key)) $(SHORTCUTS.get(event.key)).click();
});
addEventListener("paste", (event) => upload(event.clipboardData.files[0]));
for (const name of ["dragover", "dragleave", "drop"]) {
  addEventListener(name, (event) => {
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover");
    if (name === "drop") upload(event.dataTransfer.files[0]);
  });
}
addView(draw);
