// The health view: the device's last status, as tiles.
import { $, make, setText } from "../dom.js";
import { addView, connected, online, state } from "../state.js";
import { duration, fullStop, percent, sentence } from "../words.js";

const HOT_C = 80; // Here a Raspberry Pi starts to slow itself down.

function storageWorry({ storage, storage_trouble: trouble }) {
  if (trouble) return fullStop(trouble);
  return storage === "memory" ? "The card is not being written, so a restart loses what is new." : "";
}

// Each has a key in the status, a name, a way to write the value, and what to say when it is a worry.
const VITALS = [
  {
    key: "connection",
    name: "Connection",
    worry: ({ connection }) => connection !== "Online" && "These figures are the last that it sent.",
  },
  {
    key: "camera",
    name: "Camera",
    write: (value) => (value === "ok" ? "Working" : sentence(value)),
    worry: ({ camera, advice }) => camera === "down" && fullStop(advice ?? "Run sudoku-edge doctor to find out why"),
  },
  {
    key: "storage",
    name: "Storage",
    write: (value) => (value === "memory" ? "Memory only" : sentence(value)),
    worry: storageWorry,
  },
  { key: "fps", name: "Frame rate", write: (value) => `${value.toFixed(1)} fps` },
  { key: "focus", name: "Focus", write: percent },
  {
    key: "temperature_c",
    name: "Temperature",
    write: (value) => `${Math.round(value)} °C`,
    worry: (status) => status.temperature_c >= HOT_C && "Hot enough to slow down: give it air.",
  },
  { key: "memory_mb", name: "Memory", write: (value) => `${Math.round(value)} MB` },
  { key: "uptime_s", name: "Running for", write: duration },
  { key: "waiting", name: "Waiting to be sent" },
  {
    key: "dropped",
    name: "Results dropped",
    worry: ({ dropped }) => dropped > 0 && "The store filled while the broker was away.",
  },
  { key: "version", name: "Version" },
  { key: "id", name: "Device id" },
];

const tiles = VITALS.map(({ name }) => {
  return make("div", { className: "card" }, make("dt", { className: "eyebrow" }, name), make("dd"), make("dd"));
});

function connection() {
  if (!connected()) return "Not known";
  const { silent, heard } = state.summaries.get(state.device.id) ?? {};
  if (!online()) return silent ? "Silent" : "Offline";
  return heard ? "Online" : "Not heard yet";
}

function draw() {
  const status = { ...state.device.status, id: state.device.id, connection: connection() };
  VITALS.forEach(({ key, write = String, worry }, position) => {
    const [, figure, note] = tiles[position].children;
    const value = status[key] ?? null;
    setText(figure, value === null ? "–" : write(value));
    setText(note, worry?.(status) || "");
    tiles[position].classList.toggle("poor", Boolean(note.textContent));
  });
}

$("vitals").append(...tiles);
addView(draw);
