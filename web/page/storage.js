// Keeps the work that Python hands over (features/keeper.py), and opens the link in the address.
// In an embed or a frame, the work is held in the page's memory alone.

import { embedding } from "lab/embed.js";
import { newId } from "lab/entries.js";
import { openers } from "lab/main.js";
import { claim, recall } from "lab/tab.js";
import { send, unanswered } from "lab/turns.js";
import { Work } from "lab/work.js";

/**
 * @typedef {import("lab/work.js").Keep} Keep
 * @typedef {{do: string, action?: string}} Command
 */

export const STORES_WORK = window.top === window && !embedding;
const KEEP_MS = 200; // From a change that Python has not handed over to asking for it.
const PICTURE_MS = 1500; // Pictures take time, so they wait for a lull.
const NOT_EDITS = new Set(["look", "keep", "resume", "lessons_done", "lesson_go_on"]);

/** @type {Map<string, Work>} By token. */
const works = new Map();
/** @type {Work | null} */
let shown = null;
/** @type {Work | null} The student's own work: the same, unless a lesson is on screen. */
let own = null;
/** @type {Work | null} What the link in the address opened. */
let linked = null;
let [owed, busy, fromStudent, askedToPersist] = [false, false, false, false];
let [keepTimer, pictureTimer] = [0, 0];

export function install() {
  openers.unshift(opening);
  addEventListener("hashchange", () => hasLink() && send(openLink()));
  hear("reply", onReply);
  hear("work", onWork);
  hear("keep", onKeep);
  hear("kept", () => {
    owed = false;
  });
  hear("unsaved", () => {
    owed = true;
    keepTimer ||= setTimeout(askToKeep, KEEP_MS);
  });
  document.addEventListener("visibilitychange", () => (owed || busy) && askToKeep());
  addEventListener("beforeunload", (event) => wouldLoseWork() && event.preventDefault());

  const lab = /** @type {{restart: () => Promise<unknown>}} */ (
    Reflect.get(window, "perceptronLab")
  );
  const { restart } = lab;
  lab.restart = async () => {
    if (owed || busy) await askToKeep();
    await Promise.all([restart(), send({ do: "resume" })]);
  };
}

/** The entry of the work on screen, if it has one. */
export const shownEntry = () => shown?.stored ?? null;

/**
 * The command that opens it. Its token is new, since Undo may lead to an earlier opening of it.
 * @param {ConstructorParameters<typeof Work>[1] | null} found
 */
export function resuming(found) {
  if (!found) return { do: "resume" };
  const work = new Work(newId(), found);
  works.set(work.token, work);
  return { do: "resume", work: work.token, ...work.texts };
}

/** @param {string} token */
export const entryOf = (token) => works.get(token)?.stored ?? null;

/**
 * Store a lesson that is being made. It has an entry of its own, beside the work on screen.
 * @param {Pick<Keep, "work" | "head" | "title" | "picture">} draft
 */
export function keepApart(draft) {
  const work = workOf(draft.work);
  const rest = { parts: {}, dropped: [], whole: true, picture_due: false, lesson: true };
  work.take({ ...draft, ...rest }, true);
  return store(work);
}

/** Bring My work up to date, trying again whatever could not be stored. */
export function storeAll() {
  for (const work of works.values()) if (!work.isStored) store(work);
  if (shown) askToKeep();
}

async function opening() {
  [owed, busy] = [false, false];
  if (own && shown) {
    // Python has started again.
    const [first, ...lesson] = await Promise.all([...new Set([own, shown])].map(again));
    const source = linked ?? own;
    const inLink = hasLink() && [own, shown].includes(source) && !source.texts;
    return [first, ...(inLink ? [openLink()] : []), ...lesson];
  }
  const found = STORES_WORK ? await recall() : { own: null, lesson: null };
  const lesson = found.lesson && fragment().has("lesson") ? [resuming(found.lesson)] : [];
  return [resuming(found.own), ...(hasLink() ? [openLink()] : []), ...lesson];
}

/** @param {Work} work */
async function again(work) {
  await work.recover();
  return work.texts ? { do: "resume", work: work.token, ...work.texts } : { do: "resume" };
}

/** @param {{commands: Command[], wait: number | null}} reply Its effects follow it. */
function onReply({ commands, wait }) {
  [busy, fromStudent] = [wait !== null, commands.some(isEdit)];
  if (!commands.some((command) => command.do === "open_link")) return;
  queueMicrotask(() => {
    linked = shown;
  });
}

/** @param {{work: string, own: string | null}} tokens */
function onWork(tokens) {
  [shown, own] = [workOf(tokens.work), workOf(tokens.own ?? tokens.work)];
  shown.wasShown = true;
  if (linked && linked !== own && linked !== shown) forgetLink();
  if (STORES_WORK) claimEntries();
  for (const work of works.values()) {
    const isSafe = STORES_WORK ? work.isStored : work !== linked;
    if (work.wasShown && work !== shown && work !== own && isSafe) work.shed();
  }
}

/** @param {Keep} keep */
function onKeep(keep) {
  const work = workOf(keep.work);
  work.take(keep, owed || fromStudent || !busy);
  owed = false;
  if (!STORES_WORK) return;
  store(work);
  clearTimeout(pictureTimer);
  // Asking would wake a Play that rests in a hidden tab, and so make another picture due.
  const rests = busy && document.hidden;
  if (keep.picture_due && !rests) pictureTimer = setTimeout(askToKeep, PICTURE_MS);
}

/** @param {Work} work */
async function store(work) {
  if (!askedToPersist) navigator.storage?.persist?.().catch(() => {});
  askedToPersist = true;
  try {
    await work.store();
  } catch (error) {
    tell("not-stored", { error });
    return;
  }
  claimEntries();
  if (work === linked) forgetLink();
  tell("stored", { all: [...works.values()].every((each) => each.isStored) });
}

function claimEntries() {
  if (own && shown) claim({ own: own.ids, lesson: shown === own ? [] : shown.ids });
}

function askToKeep() {
  clearTimeout(keepTimer);
  keepTimer = 0;
  return send({ do: "keep" }, "keep");
}

function wouldLoseWork() {
  const edited = [...works.values()].some((work) => work.edited);
  return STORES_WORK && (owed || edited || unanswered().some(isEdit));
}

/** @param {Command} command */
function isEdit(command) {
  const hovers = "on" in command || command.action === "hover" || command.action === "leave";
  return !hovers && !NOT_EDITS.has(command.do);
}

/** @param {string} token */
function workOf(token) {
  const work = works.get(token) ?? new Work(token);
  works.set(token, work);
  return work;
}

const fragment = () => new URLSearchParams(location.hash.slice(1));
const hasLink = () => fragment().has("s");

function openLink() {
  linked = null;
  return { do: "open_link", text: location.hash };
}

// From here on, a reload must bring back what was done since.
function forgetLink() {
  if (!STORES_WORK) return;
  linked = null;
  const pairs = location.hash.slice(1).split("&");
  const others = pairs.filter((pair) => pair && !pair.startsWith("s=")).join("&");
  history.replaceState(history.state, "", location.href.split("#")[0] + (others && `#${others}`));
}

/**
 * @template T
 * @param {string} kind
 * @param {(detail: T) => void} act
 */
export function hear(kind, act) {
  document.addEventListener(`lab:${kind}`, (event) =>
    act(/** @type {CustomEvent} */ (event).detail),
  );
}

/** @type {(kind: string, detail: object) => void} */
export function tell(kind, detail) {
  document.dispatchEvent(new CustomEvent(`lab:${kind}`, { detail }));
}
