// The record of finished games, as a few plain charts. Each bar has its figure beside it.
import { $, make } from "../dom.js";
import { addView, state } from "../state.js";
import { count, kindName, list, sentence, stopwatch, techniqueName } from "../words.js";

const DAYS_SHOWN = 28;
const MOST_TECHNIQUES = 12;
const DAY = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });

let drawn;

function tile(name, value) {
  return make("div", { className: "card" }, make("dt", { className: "eyebrow" }, name), make("dd", {}, String(value)));
}

function bar(share) {
  const element = make("i");
  element.style.setProperty("--share", share || 0);
  return element;
}

const chart = (title, ...parts) => make("section", { className: "card chart" }, make("h2", {}, title), ...parts);

/** Each row has a `name`, a `value`, its `figure` in words, and perhaps a `note`. */
function bars(title, rows) {
  if (!rows.length) return [];
  const most = Math.max(...rows.map(({ value }) => value));
  const line = ({ name, value, figure, note = "" }) =>
    make("li", {}, make("span", {}, name), make("b", {}, figure), bar(value / most), make("small", {}, note));
  return [chart(title, make("ul", { className: "bars" }, ...rows.map(line)))];
}

/** Each column has a `value` and its `words`. */
function columns(title, items, [first, last]) {
  const most = Math.max(...items.map(({ value }) => value));
  const column = ({ value, words }) => make("li", { title: words, ariaLabel: words }, bar(value / most));
  const ends = make("p", { className: "ends muted" }, make("span", {}, first), make("span", {}, last));
  return chart(title, make("ul", { className: "columns" }, ...items.map(column)), ends);
}

const levelName = (level) => list(kindName(level), level.difficulty && sentence(level.difficulty));

function timeRows(levels) {
  const rank = ({ difficulty }) => state.device.catalogue.difficulties.indexOf(difficulty);
  const timed = levels.filter((level) => level.timed);
  timed.sort((one, other) => kindName(one).localeCompare(kindName(other)) || rank(one) - rank(other));
  return timed.map((level) => {
    const mean = level.total_s / level.timed;
    const note = list(`Best ${stopwatch(level.best_s)}`, count(level.timed, "game"), count(level.hints_used, "hint"));
    return { name: levelName(level), value: mean, figure: stopwatch(mean), note };
  });
}

function techniqueRows(techniques) {
  const rows = Object.entries(techniques).map(([name, value]) => {
    return { name: techniqueName(name), value, figure: count(value, "hint") };
  });
  return rows.sort((one, other) => other.value - one.value).slice(0, MOST_TECHNIQUES);
}

function dayChart(days) {
  const items = Array.from({ length: DAYS_SHOWN }, (_, place) => {
    const date = new Date();
    date.setDate(date.getDate() - (DAYS_SHOWN - 1 - place));
    const key = new Date(date - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
    const value = days[key] ?? 0;
    return { value, day: DAY.format(date), words: `${DAY.format(date)}: ${count(value, "game")}` };
  });
  return columns("Finished each day", items, [items[0].day, `Today: ${items.at(-1).value}`]);
}

/** For the level that is played most. */
function trendChart(levels) {
  const [level] = [...levels].sort((one, other) => other.timed - one.timed);
  if (!(level?.recent_s.length > 1)) return [];
  const items = level.recent_s.map((value) => ({ value, words: stopwatch(value) }));
  return [columns(`Latest times: ${levelName(level)}`, items, [items[0].words, `Latest: ${items.at(-1).words}`])];
}

function draw() {
  const { record } = state.device;
  if (state.view !== "record" || record === drawn) return;
  drawn = record;
  $("record-empty").hidden = Boolean(record?.finished);
  const tiles = record?.finished && [
    tile("Finished", record.finished),
    tile("No hint, no mistake", record.flawless),
    tile("Streak", count(record.streak_days, "day")),
    tile("Best streak", count(record.best_streak_days, "day")),
  ];
  const charts = record?.finished && [
    ...bars("Average time by difficulty", timeRows(record.levels)),
    ...bars("Techniques that needed a hint", techniqueRows(record.techniques)),
    dayChart(record.days),
    ...trendChart(record.levels),
  ];
  $("totals").replaceChildren(...(tiles || []));
  $("charts").replaceChildren(...(charts || []));
}

addView(draw);
