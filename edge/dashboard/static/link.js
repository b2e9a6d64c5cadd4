// The connection to the dashboard's server: news comes over a WebSocket, commands go as POSTs.
import { toast } from "./dom.js";
import { changed, online, state } from "./state.js";

const RETRY_MS = 1500;
const PROBE_MS = 5000;
const SILENCE_MS = 25_000; // the server says something at least every 10 s
const ANSWER_MS = 45_000; // a large photo on the slowest Pi, behind other work

let socket;
const waiting = new Map(); // request id: the function that takes its answer

export function connect(receive) {
  let silence = setTimeout(reconnect, SILENCE_MS, receive);
  socket = new WebSocket(new URL("api/events", location.href).href.replace(/^http/, "ws"));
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
  receive(news);
  waiting.get(news.data?.request)?.(news);
  if (!online()) giveUp("The device went away before it answered.");
  changed();
}

async function reconnect(receive) {
  socket.onclose = socket.onmessage = null;
  socket.close();
  state.server = false;
  giveUp("The dashboard cannot be reached.");
  changed();
  const page = await fetch("./", { method: "HEAD", signal: AbortSignal.timeout(PROBE_MS) }).catch(() => null);
  if (page?.status === 401) location.reload();
  else setTimeout(connect, RETRY_MS, receive);
}

function giveUp(reason) {
  for (const answer of waiting.values()) answer({ type: "error", data: { reason } });
}

/** Asks for the chosen device's news, starting with everything that the broker retains of it. */
export function watch() {
  giveUp(""); // the last device's answers will not come now
  if (state.id && socket?.readyState === WebSocket.OPEN) socket.send(state.id);
}

async function post(command, body, query = "") {
  if (!online()) throw new Error("The device cannot be reached just now.");
  const url = `api/devices/${encodeURIComponent(state.id)}/${command}${query}`;
  const response = await fetch(url, { method: "POST", body }).catch(() => null);
  if (!response?.ok) throw new Error(response ? await response.text() : "The dashboard cannot be reached.");
}

/** Sends a command that has no answer of its own. */
export function tell(command, body = "") {
  return post(command, body).catch((error) => toast(error.message));
}

/** Sends a command and gives its answer, or null after telling the user why there is none. */
export async function ask(command, body = "") {
  const request = crypto.getRandomValues(new Uint32Array(2)).join("-");
  const answered = new Promise((resolve) => {
    waiting.set(request, resolve);
    setTimeout(resolve, ANSWER_MS, { type: "error", data: { reason: "The device did not answer." } });
  });
  state.busy.add(command);
  changed();
  try {
    await post(command, body, `?request=${request}`);
    const { type, data } = await answered;
    if (type === "error") throw new Error(data.reason);
    return data;
  } catch (error) {
    toast(error.message);
    return null;
  } finally {
    waiting.delete(request);
    state.busy.delete(command);
    changed();
  }
}
