// Small helpers for the page. Text only ever goes in as text, never as markup.

export const $ = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function makeShape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** Leaves equal text alone, so that a screen reader does not announce it again. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function setAttribute(element, name, value) {
  if (value === null) element.removeAttribute(name);
  else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
}

/** A button with the `disabled` attribute would drop the keyboard's focus, so this one only ignores clicks. */
export function setEnabled(button, enabled) {
  setAttribute(button, "aria-disabled", enabled ? null : "true");
}

addEventListener(
  "click",
  (event) => {
    if (!event.target.closest("button[aria-disabled]")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

export const jpegUrl = (base64) => `data:image/jpeg;base64,${base64}`;

export function setPicture(image, base64Jpeg) {
  image.hidden = !base64Jpeg;
  setAttribute(image, "src", base64Jpeg ? jpegUrl(base64Jpeg) : null);
}

/** Shows `value` as the chosen one of a row of buttons. */
export function setChoice(group, value, enabled = true) {
  for (const button of group.children) {
    setAttribute(button, "aria-pressed", button.value === String(value));
    setEnabled(button, enabled);
  }
}

export function onChoice(group, chosen) {
  group.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button) chosen(button.value);
  });
}

/** Gives `parent` one button for each key. Buttons that stay are not moved, so they keep the focus. */
export function setButtons(parent, keys, create) {
  const wanted = new Set(keys);
  for (const button of [...parent.children]) if (!wanted.has(button.value)) button.remove();
  const kept = new Map([...parent.children].map((button) => [button.value, button]));
  let next = parent.firstElementChild;
  return [...wanted].map((key) => {
    const button = kept.get(key) ?? Object.assign(create(key), { value: key });
    if (button === next) next = next.nextElementSibling;
    else parent.insertBefore(button, next);
    return button;
  });
}

/** Gives a `select` these pairs of a value and a label. What was chosen stays so, if it is still there. */
export function setOptions(select, pairs) {
  const values = pairs.map(([value]) => String(value));
  const options = setButtons(select, values, () => make("option"));
  options.forEach((option, place) => setText(option, pairs[place][1]));
}

const DOWNLOAD_MS = 60_000; // A browser may ask where to save before it reads the file.

export function download(name, parts, type) {
  const href = URL.createObjectURL(new Blob(parts, { type }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

export const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

const TOAST_MS = 5000;
const TOAST_MS_PER_LETTER = 40;
let toastTimer;

export function toast(text) {
  setText($("toast"), text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(setText, TOAST_MS + TOAST_MS_PER_LETTER * text.length, $("toast"), "");
}
