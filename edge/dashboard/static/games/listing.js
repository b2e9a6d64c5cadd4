// A list that the device keeps and filters, and the page fetches a page at a time. Games and scans are one each.
// Cards never move by themselves: news only lights up the Refresh button.
import { $, setButtons, setEnabled, setOptions, setText } from "../dom.js";
import { Failure, ask, pause } from "../link.js";
import { addView, changed, online, state, update } from "../state.js";
import { sentence, sizeName } from "../words.js";

const PAGE_ITEMS = 20;

/** The moment at which a day of the date picker begins here, or the day after it. */
function midnight(day, daysLater = 0) {
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + daysLater);
  return Number.isNaN(date.getTime()) ? undefined : date.toISOString();
}

function filtersOf(form, states) {
  const { show, kind, size, difficulty, from, to } = Object.fromEntries(new FormData(form));
  const dates = { since: midnight(from), until: midnight(to, 1) };
  return {
    ...states[show],
    kind: kind || undefined,
    size: +size || undefined,
    difficulty: difficulty || undefined,
    ...dates,
  };
}

function drawFilters({ elements }, kindNames) {
  const { kinds, difficulties } = state.device.catalogue;
  const sizes = [...new Set(kinds.flatMap((kind) => kind.sizes))].sort((one, other) => one - other);
  const named = (words) => words.map((word) => [word, sentence(word)]);
  setOptions(elements.kind, [["", "Any kind"], ...named(kindNames)]);
  setOptions(elements.size, [["", "Any size"], ...sizes.map((size) => [size, sizeName(size)])]);
  if (elements.difficulty) setOptions(elements.difficulty, [["", "Any level"], ...named(difficulties)]);
}

/**
 * `view` is the id of its section, and `command` what fetches a page, which `itemsOf` takes apart.
 * `states` are the filters of the first picker, by its values. `latest` changes when the list would.
 * Gives a function for the filters that are set now.
 */
export function addListing({ view, command, itemsOf, states, kinds, latest, newCard, whenEmpty }) {
  const part = (name) => $(`${view}-${name}`);
  const filters = () => filtersOf(part("filters"), states);
  let list = null;

  async function load(loading, device) {
    Object.assign(loading, { isLoading: true, failure: null });
    try {
      const before = loading.items.at(-1)?.seq;
      const page = await ask(device, command, { ...filters(), before, limit: PAGE_ITEMS });
      loading.items.push(...itemsOf(page));
      loading.more = page.more;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      if (error.code === "rate_limited") return await pause().then(() => list === loading && load(loading, device));
      loading.failure = error.message;
    }
    update(loading, { isLoading: false });
  }

  function note() {
    if (!online()) return "The list is kept on the device, which cannot be reached.";
    if (list.failure) return `Could not fetch the list. ${list.failure}`;
    if (list.items.length) return "";
    if (list.isLoading) return "Asking the device…";
    return JSON.stringify(filters()) === "{}" ? whenEmpty : "Nothing matches these filters.";
  }

  /** After Show older, the keyboard goes on at the first new card. */
  function moveFocus(cards) {
    if (list.isLoading || list.focusAt === null) return;
    const card = cards[list.focusAt];
    (card?.querySelector("button") ?? card)?.focus();
    list.focusAt = null;
  }

  function draw() {
    const { device } = state;
    if (state.view !== view) return (list = null);
    const subject = JSON.stringify([device.id, device.reveal, filters()]);
    const isOutdated = list?.latest !== latest(device);
    if (list?.subject !== subject || (isOutdated && !list.items.length && !list.isLoading)) {
      list = { subject, latest: latest(device), items: [], more: null, focusAt: null };
      part("cards").replaceChildren();
    }
    if (!online()) list.failure = null;
    else if (list.more === null && !list.isLoading && !list.failure) load(list, device);
    drawFilters(part("filters"), kinds);
    const corrected = new Set(list.items.map(({ corrects }) => corrects)); // A scan is listed once, as it is now.
    const items = list.items.filter(({ id }) => !corrected.has(id));
    const ids = items.map(({ id }) => id);
    moveFocus(setButtons(part("cards"), ids, (id) => newCard(items[ids.indexOf(id)])));
    setText(part("note"), note());
    part("refresh").classList.toggle("primary", list.latest !== latest(device) || Boolean(list.failure));
    setEnabled(part("refresh"), online());
    part("older").hidden = !list.more;
    setEnabled(part("older"), online() && !list.isLoading);
  }

  part("filters").closest("details").open = matchMedia("(min-width: 800px)").matches;
  part("filters").onchange = changed;
  part("refresh").onclick = () => update(list, { subject: null });
  part("older").onclick = () => {
    list.focusAt = part("cards").children.length;
    load(list, state.device);
  };
  addView(draw);
  return filters;
}
