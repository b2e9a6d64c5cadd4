// The pile as a table with a row for each puzzle, and its downloads.
import { $, bytesOf, download, jpegUrl, make, setButtons, setEnabled, setText, toast } from "../dom.js";
import { enlarge } from "../puzzle/photo.js";
import { addView, online, state } from "../state.js";
import { count, fullStop, list, statusName } from "../words.js";
import { pdfOf } from "./pdf.js";
import { clearPile, pile } from "./pile.js";

const NO_CELLS = { wrong: [], empty: [], unsure: [] };

/** Each page that a failure left unmarked gets a row too, so that nobody's sheet goes missing without a word. */
function pagesOf({ pages, failure }) {
  if (!failure) return pages;
  const total = pages[0]?.pages ?? 1;
  const unmarked = (page) => ({ page, pages: total, rows: [{ status: "error", reason: failure, ...NO_CELLS }] });
  return Array.from({ length: total }, (_, at) => pages.find(({ page }) => page === at + 1) ?? unmarked(at + 1));
}

function allRows() {
  return pile.files.flatMap((file) =>
    pagesOf(file).flatMap((page) =>
      page.rows.map((row, place) => ({ key: `${file.key} ${page.page} ${place}`, file, page, row })),
    ),
  );
}

function countCell(cells, look) {
  const names = cells.map(({ row, col }) => `r${row}c${col}`).join(" ");
  return make("td", { className: cells.length ? look : "muted", title: names }, String(cells.length));
}

function verdict({ finished, wrong, unsure }) {
  if (finished) return "All correct";
  if (wrong.length) return count(wrong.length, "mistake");
  return unsure.length ? "Needs a look" : "Not finished";
}

/** What was not checked has no counts, since a 0 would read as no mistakes. */
function newRow({ file, page, row }) {
  const source = page.pages > 1 ? `${file.name}, page ${page.page}` : file.name;
  const isChecked = row.status === "solved";
  const name = row.name ? [make("img", { src: jpegUrl(row.name), alt: "Name line" })] : [];
  const label = [...name, make("small", {}, list(isChecked && verdict(row), source))];
  const open = () => enlarge(page.picture, `${source}, with its mistakes ringed`);
  const sheet = page.picture ? make("button", { onclick: open }, ...label) : make("div", {}, ...label);
  const why = `Not checked. ${fullStop(row.reason ?? statusName(row.status))}`;
  const marks = isChecked
    ? [countCell(row.wrong, "wrong"), countCell(row.empty, ""), countCell(row.unsure, "unsure")]
    : [make("td", { colSpan: 3, className: "why" }, why)];
  const heading = make("th", { scope: "row" }, sheet);
  return make(
    "tr",
    { className: row.finished ? "done" : "" },
    heading,
    make("td", {}, `${row.number ?? "-"}`),
    ...marks,
  );
}

function summary(rows) {
  const waiting = pile.files.filter((file) => file.isBusy).length;
  const checked = rows.filter(({ row }) => row.status === "solved");
  const answers = pile.files.flatMap((file) => file.pages).filter((page) => page.answers).length;
  return list(
    waiting && `${count(waiting, "file")} ${online() ? "to go" : "waiting for the device"}`,
    rows.length && `${checked.length} marked`,
    rows.length && `${checked.filter(({ row }) => row.finished).length} all correct`,
    rows.length > checked.length && `${rows.length - checked.length} not checked`,
    answers && `${count(answers, "answer page")} left out`,
  );
}

const pictures = () => pile.files.flatMap((file) => file.pages.map((page) => page.picture)).filter(Boolean);

function draw() {
  if (state.view !== "class") return;
  const rows = new Map(allRows().map((each) => [each.key, each]));
  setButtons($("pile-rows"), [...rows.keys()], (key) => newRow(rows.get(key)));
  setText($("pile-summary"), summary([...rows.values()]));
  $("pile").hidden = !rows.size;
  $("pile-tools").hidden = !pile.files.length;
  const isWhole = !pile.files.some((file) => file.isBusy);
  setEnabled($("sheets"), online());
  setEnabled($("pile-csv"), isWhole && rows.size > 0);
  setEnabled($("pile-pdf"), isWhole && pictures().length > 0);
}

/** The server writes the table, with the code that writes the command line's. */
async function saveTable() {
  const pages = pile.files.flatMap((file) => pagesOf(file).map((page) => [file.name, page]));
  const body = JSON.stringify(pages, (key, value) => (["picture", "name"].includes(key) ? undefined : value));
  const response = await fetch("api/table", { method: "POST", body }).catch(() => null);
  if (response?.ok) download("sudoku-marks.csv", [await response.blob()], "text/csv");
  else toast(`Could not write the table. ${(await response?.text()) ?? "The dashboard cannot be reached."}`);
}

$("pile-csv").onclick = saveTable;
$("pile-pdf").onclick = async () => {
  download("sudoku-marked-sheets.pdf", await pdfOf(pictures().map(bytesOf)), "application/pdf");
};
$("pile-clear").onclick = () => confirm("Clear the table and the marked sheets?") && clearPile();
addView(draw);
