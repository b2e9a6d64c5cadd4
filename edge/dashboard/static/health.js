// The health view: the device's last status, as tiles.
import { $, make, setText } from "./dom.js";
import { addView, online, state } from "./state.js";
import { duration, percent, sentence } from "./words.js";

const HOT_C = 80; // where a Raspberry Pi starts to slow itself down

// Key in the status, name, how to write it, and what to say when it is a worry.
const VITALS = [
  ["connection", "Connection", String, (value) => value !== "Online" && "These figures are the last that it sent."],
  ["camera", "Camera", (value) => (value === "ok" ? "Working" : sentence(value)), (value) => value === "down" && "Check the cable, or run sudoku-edge doctor."],
  ["fps", "Frame rate", (value) => `${value.toFixed(1)} fps`],
  ["focus", "Focus", percent],
  ["temperature_c", "Temperature", (value) => `${Math.round(value)} °C`, (value) => value >= HOT_C && "Hot enough to slow down: give it air."],
  ["memory_mb", "Memory", (value) => `${Math.round(value)} MB`],
  ["uptime_s", "Running for", duration],
  ["waiting", "Waiting to be sent", String],
  ["dropped", "Results dropped", String, (value) => value > 0 && "The store filled while the broker was away."],
  ["storage", "Storage", sentence, (value) => value === "memory" && "The card cannot be written, so a restart loses it."],
  ["version", "Version", String],
  ["id", "Device id", String],
];
const tiles = VITALS.map(([, name]) => make("div", { className: "card" }, make("dt", { className: "eyebrow" }, name), make("dd"), make("dd")));

function draw() {
  const status = { ...state.device.status, id: state.id, connection: online() ? "Online" : "Offline" };
  VITALS.forEach(([key, , write, worry], position) => {
    const [, figure, note] = tiles[position].children;
    const value = status[key] ?? null;
    setText(figure, value === null ? "–" : write(value));
    setText(note, worry?.(value) || "");
    tiles[position].classList.toggle("poor", Boolean(note.textContent));
  });
}

$("vitals").append(...tiles);
addView(draw);
