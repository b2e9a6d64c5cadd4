// Files go to a device one at a time, made small enough, and wait out an outage.
import { Failure, persist } from "../link.js";
import { fileSize, fullStop } from "../words.js";
import { COMMON_LIMIT_BYTES, shrink } from "./shrink.js";

const turns = new WeakMap(); // For each device, a promise that ends when its last file has been answered.
let unanswered = 0;

/** `attempt` gets the file as it is to be sent, and whether this is a retry. Throws a Failure that says what to do. */
export function sendFile(device, file, attempt) {
  const turn = Promise.resolve(turns.get(device)).then(() => send(device, file, attempt));
  const ended = () => (unanswered -= 1);
  unanswered += 1;
  turns.set(device, turn.then(ended, ended));
  return turn;
}

async function send(device, file, attempt) {
  if (file.type.startsWith("video/")) {
    throw new Failure("That is a video. Pause it on the puzzle and upload a screenshot, or take a photo.");
  }
  await file.slice(0, 1).arrayBuffer().catch(refuseUnreadable);
  const limit = device.status?.max_upload_bytes ?? Infinity;
  const small = await shrink(file, limit);
  const size = `It has ${fileSize(small.size)}`;
  if (small.size > limit) throw new Failure(`${size}, and this device takes ${fileSize(limit)}. ${remedy(file)}`);
  try {
    return await persist(device, (isRetry) => attempt(small, isRetry));
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    // A broker that does not state its limit just hangs up, or drops the message.
    const mayBeTooLarge = error.passing && !error.code && small.size > COMMON_LIMIT_BYTES;
    const guess = `${size}, and many brokers take no more than ${fileSize(COMMON_LIMIT_BYTES)}.`;
    const advice = [mayBeTooLarge && guess, (mayBeTooLarge || error.code === "too_large") && remedy(file)];
    throw new Failure([fullStop(error.message), ...advice].filter(Boolean).join(" "));
  }
}

function refuseUnreadable() {
  throw new Failure("This browser cannot read it. It may have been moved, or be an empty folder.");
}

function remedy({ name }) {
  if (/\.pdf$/i.test(name)) return "Print a few pages at a time to a smaller PDF, or upload a screenshot of the page.";
  if (/\.hei[cf]$/i.test(name))
    return "This browser cannot shrink HEIC: export it as JPEG, or upload a screenshot of it.";
  return "Save it as a JPEG, which this page can shrink, or upload a screenshot of it.";
}

// A file that waits is held by this tab alone.
addEventListener("beforeunload", (event) => unanswered > 0 && event.preventDefault());
