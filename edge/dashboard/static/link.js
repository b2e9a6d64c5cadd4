// The connection to the dashboard's server: news comes over a WebSocket, commands go as POSTs.
import { toast } from "./dom.js";
import { addView, changed, online, state } from "./state.js";
import { fileSize } from "./words.js";

const RETRY_MS = 1500;
const PROBE_MS = 5000;
const SILENCE_MS = 25_000; // The server says something at least every 10 s.
const ANSWER_MS = 45_000; // This allows for a large photo on the slowest Pi, behind other work.
const PASSING_REFUSALS = ["rate_limited", "busy", "stopping"];
const MOST_FAILURES = 4; // A file may itself be what makes the broker hang up, or the device restart.

/** Why a command has no answer. One that is `passing` may succeed if it is sent again. */
export class Failure extends Error {
  constructor(reason, { passing = false, code = null } = {}) {
    super(reason);
    this.passing = passing;
    this.code = code;
  }
}

let socket;
let watching = ""; // What the server was last asked for.
let watched = []; // The devices whose news it has agreed to send.

export function connect(receive) {
  let silence = setTimeout(reconnect, SILENCE_MS, receive);
  socket = new WebSocket(new URL("api/events", location.href).href.replace(/^http/, "ws"));
  watching = "";
  watched = [];
  socket.onopen = watch;
  socket.onmessage = ({ data }) => {
    clearTimeout(silence);
    silence = setTimeout(reconnect, SILENCE_MS, receive);
    hear(JSON.parse(data), receive);
  };
  socket.onclose = () => {
    clearTimeout(silence);
    reconnect(receive);
  };
}

function hear(news, receive) {
  if (news.type === "alive") return;
  if (news.type === "watching") watched = news.data;
  else receive(news);
  const request = state.visited.get(news.device)?.requests.get(news.data?.request);
  if (news.type === "error") request?.reject(refusal(news.data));
  else if (news.type === request?.answeredOn) request.take(news.data);
  if (news.type === "fleet") giveUpOnAbsent();
  changed();
}

function refusal({ reason, reason_code: code }) {
  return new Failure(reason, { code, passing: PASSING_REFUSALS.includes(code) || code === "interrupted" });
}

async function reconnect(receive) {
  socket.onclose = socket.onmessage = null;
  socket.close();
  state.server = false;
  giveUpOnAbsent();
  changed();
  const probe = { method: "HEAD", signal: AbortSignal.timeout(PROBE_MS) };
  const page = await fetch("./", probe).catch(() => null);
  if (page?.status === 401) location.reload();
  else setTimeout(connect, RETRY_MS, receive);
}

function outage() {
  if (!state.server) return new Failure("The dashboard cannot be reached.", { passing: true });
  return new Failure(state.broker ? "The device is offline." : "The broker is away.", { passing: true });
}

function giveUpOnAbsent() {
  for (const device of state.visited.values()) {
    if (online(device)) continue;
    device.era += 1;
    for (const request of device.requests.values()) request.reject(outage());
  }
}

/** Asks for news of the device that is shown, and of any whose answer is awaited or whose puzzle is held. */
function watch() {
  const ids = new Set([state.device.id, ...[...state.visited.keys()].reverse()]);
  const wanted = [...ids].filter(Boolean).join(" ");
  if (wanted === watching || socket?.readyState !== WebSocket.OPEN) return;
  watching = wanted;
  watched = watched.filter((id) => ids.has(id));
  socket.send(wanted);
}

async function post(device, command, body, query = "") {
  if (!online(device)) throw outage();
  const url = `api/devices/${encodeURIComponent(device.id)}/${command}${query}`;
  const response = await fetch(url, { method: "POST", body, keepalive: document.hidden && !query }).catch(() => null);
  if (!response) throw new Failure("The dashboard cannot be reached.", { passing: true });
  if (response.status === 401) location.reload(); // That shows the sign-in form, at the same address.
  if (response.ok) return;
  const passing = response.status === 401 || response.status >= 500;
  throw new Failure(await explain(response, body), { passing, code: response.status === 413 ? "too_large" : null });
}

/** The dashboard refuses in plain text. Anything else is the error page of a proxy in between. */
async function explain(response, body) {
  if (response.headers.get("Content-Type")?.startsWith("text/plain")) return response.text();
  const what = response.status === 413 ? ` ${fileSize(body.size ?? body.length)} is past its size limit.` : "";
  const status = `${response.status} ${response.statusText}`.trim();
  return `A proxy in front of the dashboard answered with error ${status}.${what}`;
}

export function newRequestId() {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

/**
 * Sends a file, or any other value as JSON, and gives the device's answer. Throws a Failure.
 * An answer in several messages goes to `takePart`, until that says that it has had the last.
 */
export async function ask(device, command, payload = {}, options = {}) {
  const { id = newRequestId(), answeredOn = command, takePart = () => true } = options;
  let timer;
  const request = { command, answeredOn };
  const answered = new Promise((resolve, reject) => Object.assign(request, { resolve, reject }));
  const body = payload instanceof Blob ? payload : JSON.stringify(payload);
  const awaitAnswer = () => {
    const silence = new Failure(`The device did not answer in ${ANSWER_MS / 1000} s.`, { passing: true });
    clearTimeout(timer);
    timer = setTimeout(request.reject, ANSWER_MS, silence);
  };
  request.waitAnew = () => timer && awaitAnswer();
  request.take = (data) => (takePart(data) ? request.resolve(data) : awaitAnswer());
  request.send = () => post(device, command, body, `?request=${id}`).then(awaitAnswer, request.reject);
  device.requests.set(id, request);
  changed();
  try {
    return await answered;
  } finally {
    clearTimeout(timer);
    device.requests.delete(id);
    changed();
  }
}

/** The device has shown that it is working through earlier commands, so those that wait behind get their time anew. */
export function waitAnew(device, commands) {
  for (const request of device.requests.values()) if (commands.includes(request.command)) request.waitAnew();
}

/** A command waits until its answer is sure to be passed on. One for an absent device fails at once. */
function sendRequests() {
  for (const device of state.visited.values()) {
    if (online(device) && !watched.includes(device.id)) continue;
    for (const request of device.requests.values()) {
      request.send?.();
      request.send = null;
    }
  }
}

/** Sends a command that has no answer of its own. Throws a Failure. */
export const tell = (command, text = "") => post(state.device, command, text);

/** A handler for `catch` that tells the user what could not be done, and why. */
export function report(action) {
  return (error) => {
    if (!(error instanceof Failure)) throw error;
    toast(`Could not ${action}. ${error.message}`);
  };
}

export const pause = () => new Promise((resolve) => setTimeout(resolve, RETRY_MS));

/** Waits out any outage, and tries again after a failure that may pass. `attempt` is told whether it is a retry. */
export async function persist(device, attempt) {
  for (let failures = 0, isRetry = false; ; isRetry = true) {
    while (!online(device)) await pause();
    try {
      return await attempt(isRetry);
    } catch (error) {
      if (!PASSING_REFUSALS.includes(error.code)) failures += 1;
      if (!error.passing || failures === MOST_FAILURES) throw error;
      await pause();
    }
  }
}

addView(watch, sendRequests);
