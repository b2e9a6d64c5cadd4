// The ways in which files come to the page: chosen, dropped or pasted. In the class view they are sheets to mark.
import { markSheets } from "../class/pile.js";
import { $ } from "../dom.js";
import { state } from "../state.js";
import { droppedFiles } from "./folders.js";
import { upload, uploadText } from "./uploads.js";

const take = (files) => (state.view === "class" ? markSheets(files) : upload(files));

for (const id of ["take", "upload", "sheets"]) {
  const input = $(`${id}-file`);
  $(id).onclick = () => input.click();
  input.onchange = () => {
    take([...input.files]);
    input.value = ""; // The same photo can then be chosen again.
  };
}
addEventListener("paste", ({ clipboardData, target }) => {
  if (target.closest?.("input, textarea, dialog")) return;
  if (clipboardData.files.length) take([...clipboardData.files]);
  else if (state.view === "puzzle") uploadText(clipboardData.getData("text/plain"));
});
for (const name of ["dragover", "dragleave", "drop"]) {
  addEventListener(name, (event) => {
    if (event.target.closest?.("textarea") && !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover");
    if (name === "drop") droppedFiles(event.dataTransfer).then(take);
  });
}
