// The aiming view. The device sends its preview only while this view is on someone's screen.
import { $, setPicture, setText } from "./dom.js";
import { tell } from "./link.js";
import { addView, changed, online, state } from "./state.js";
import { percent } from "./words.js";

const RENEW_MS = 3000; // well inside the time after which a request lapses
const STALE_MS = 8000; // an older picture is not live

let asked = { device: null, at: 0 };

function renew() {
  if (state.view !== "aim") state.device.bestFocus = 0;
  if (state.view !== "aim" || document.hidden || !online()) return;
  if (asked.device === state.device && performance.now() - asked.at < RENEW_MS) return;
  asked = { device: state.device, at: performance.now() };
  tell("preview");
}

function obstacle(status) {
  if (!online()) return "The device cannot be reached.";
  if (status?.camera === "down") return status.advice ?? "The camera is down.";
  return status?.camera === "starting" ? "The camera is starting…" : null;
}

function draw() {
  const { preview, status, bestFocus } = state.device;
  const live = !obstacle(status) && preview && performance.now() - preview.at < STALE_MS;
  const focus = obstacle(status) ? null : (status?.focus ?? null);
  setPicture($("preview"), live ? preview.jpeg : null);
  setText($("no-preview"), live ? "" : "Waiting for the camera…");
  setText($("advice"), obstacle(status) ?? status?.advice ?? "No trouble seen.");
  setText($("focus-value"), focus === null ? "–" : percent(focus));
  setText($("focus-best"), bestFocus ? `Best so far: ${percent(bestFocus)}` : "");
  $("focus").value = focus ?? 0;
}

setInterval(() => state.view === "aim" && changed(), 1000);
addView(renew);
addView(draw);
