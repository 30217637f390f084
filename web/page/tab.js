// Which entries of My work are this tab's: to come back to after a reload, and to write to.

import { list, newId, read, SITE, write } from "lab/entries.js";

const NOTE = `perceptron-lab:tab:${SITE}`;
const FORMAT_1 = `perceptron-lab:work:${SITE}`;

/**
 * The student's own work and the lesson's. Each is the first of its ids that has an entry.
 * @typedef {{own: string[], lesson: string[]}} Note
 * @typedef {import("lab/entries.js").Texts} Texts
 * @typedef {import("lab/entries.js").Entry & Texts} Stored
 */

/** @type {Map<string, {granted: Promise<boolean>, release: () => void}>} */
const locks = new Map();

/** @param {Note} note */
export function claim(note) {
  const ids = [...note.own, ...note.lesson];
  for (const [id, { release }] of locks) {
    if (ids.includes(id)) continue;
    release();
    locks.delete(id);
  }
  for (const id of ids) if (!locks.has(id)) locks.set(id, lock(id));
  attempt(() => sessionStorage.setItem(NOTE, JSON.stringify(note)));
}

/** @param {string} id False if another tab had it first. */
export const isOurs = async (id) => (await locks.get(id)?.granted) ?? true;

/**
 * What the tab had before a reload. A new tab takes the latest work that is not a lesson's.
 * @returns {Promise<{own: Stored | Texts | null, lesson: Stored | null}>}
 */
export async function recall() {
  const [ofThisTab, ofAnyTab] = [await adopt("sessionStorage"), await adopt("localStorage")];
  /** @type {Note | null} */
  const note = attempt(() => JSON.parse(sessionStorage.getItem(NOTE) ?? "null"));
  if (note) {
    const [own, lesson] = await Promise.all([firstOf(note.own), firstOf(note.lesson)]);
    return { own: own ?? ofThisTab ?? ofAnyTab, lesson };
  }
  const latest = (await list().catch(() => [])).find((entry) => !entry.lesson);
  return { own: ofThisTab ?? (latest ? await firstOf([latest.id]) : ofAnyTab), lesson: null };
}

/** @param {string[]} ids */
async function firstOf(ids) {
  const found = await Promise.all([ids].flat().map((id) => read(id).catch(() => null)));
  return found.find(Boolean) ?? null;
}

/**
 * Format 1 was one text, in both of these. It stays there until it has become an entry.
 * @param {"sessionStorage" | "localStorage"} store
 * @returns {Promise<Stored | Texts | null>}
 */
async function adopt(store) {
  const head = attempt(() => window[store].getItem(FORMAT_1));
  if (!head) return null;
  const work = { head, parts: {}, title: "Earlier work", picture: "", lesson: false };
  try {
    const entry = await write(work, newId());
    for (const each of /** @type {const} */ (["sessionStorage", "localStorage"])) {
      attempt(() => window[each].getItem(FORMAT_1) === head && window[each].removeItem(FORMAT_1));
    }
    return entry;
  } catch {
    return { head, parts: {} };
  }
}

/** @param {string} id Where there are no locks, the entry's revision alone guards it. */
function lock(id) {
  /** @type {PromiseWithResolvers<boolean>} */
  const asked = Promise.withResolvers();
  /** @type {PromiseWithResolvers<void>} */
  const held = Promise.withResolvers();
  const request = async () =>
    navigator.locks.request(`perceptron-lab:entry:${id}`, { ifAvailable: true }, (lock) => {
      asked.resolve(Boolean(lock));
      return held.promise;
    });
  request().catch(() => asked.resolve(true));
  return { granted: asked.promise, release: held.resolve };
}

/**
 * Null if the browser refuses its storage.
 * @template T
 * @param {() => T} use
 */
function attempt(use) {
  try {
    return use();
  } catch {
    return null;
  }
}
