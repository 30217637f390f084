// My work in IndexedDB. An entry is its facts, a head and parts; the last two are Python's text.
// Each change is one transaction, so a write that fails leaves the entry as it was.

import { openDB } from "idb";

/**
 * @typedef {object} Facts
 * @property {string} title Python's name for it.
 * @property {string} name The student's, if they gave one.
 * @property {string} picture SVG, or empty.
 * @property {boolean} lesson
 * @property {number} changed In milliseconds since 1970.
 * @property {number} revision Rises with each change to the texts.
 * @typedef {Facts & {id: string}} Entry
 * @typedef {{head: string, parts: Record<string, string>}} Texts
 * @typedef {import("idb").IDBPDatabase} Database
 * @typedef {import("idb").IDBPTransaction<unknown, string[], "readwrite">} Transaction
 */

/** Two copies of the site on one host keep their work apart. */
export const SITE = location.pathname.replace(/index\.html$/, "");
const STORES = ["facts", "heads", "parts"];

/** @type {Promise<Database> | null} */
let connection = null;

export const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** @param {Entry} entry */
export const nameOf = (entry) => entry.name || entry.title;

/** The latest first. An entry whose facts are damaged is still listed. */
export async function list() {
  const database = await connect();
  const keys = await Promise.all(["facts", "heads"].map((store) => database.getAllKeys(store)));
  const entries = [...new Set(keys.flat())].map(async (id) =>
    asEntry(String(id), await database.get("facts", id).catch(() => null)),
  );
  return (await Promise.all(entries)).sort((a, b) => b.changed - a.changed);
}

/**
 * @param {string} id
 * @returns {Promise<(Entry & Texts) | null>}
 */
export async function read(id) {
  const transaction = (await connect()).transaction(STORES);
  const [facts, head, names, texts] = await Promise.all([
    transaction.objectStore("facts").get(id),
    transaction.objectStore("heads").get(id),
    transaction.objectStore("parts").getAllKeys(partsOf(id)),
    transaction.objectStore("parts").getAll(partsOf(id)),
    transaction.done,
  ]);
  if (facts === undefined && head === undefined) return null;
  const parts = names.map((key, at) => [/** @type {string[]} */ (key)[1], asText(texts[at])]);
  return { ...asEntry(id, facts), head: asText(head), parts: Object.fromEntries(parts) };
}

/**
 * Store work over the entry that it was last stored in or read from, if that may be overwritten
 * and nobody has changed it since. Otherwise it becomes a new entry.
 * @param {Texts & Pick<Facts, "title" | "picture" | "lesson">} work
 * @param {string} spareId For a new entry.
 * @param {(Entry & Texts) | null} before
 * @returns {Promise<Entry & Texts>}
 */
export function write(work, spareId, before = null, mayOverwrite = false) {
  return change(async (transaction) => {
    const facts = before && (await transaction.objectStore("facts").get(before.id));
    const found = before && facts !== undefined ? asEntry(before.id, facts) : null;
    const over = mayOverwrite && found?.revision === before?.revision ? found : null;
    const { title, picture, lesson, head, parts } = work;
    const entry = {
      ...{ id: over?.id ?? spareId, revision: (over?.revision ?? 0) + 1, changed: Date.now() },
      ...{ title, picture, lesson, head, parts },
      name: over?.name ?? (found?.name ? `${found.name} (copy)` : ""),
    };
    await put(transaction, entry, over && before ? before.parts : {});
    return entry;
  });
}

/** @type {(id: string, name: string) => Promise<void>} */
export function rename(id, name) {
  return change(async (transaction) => {
    const store = transaction.objectStore("facts");
    const facts = await store.get(id);
    if (facts !== undefined) await store.put({ ...asEntry(id, facts), name }, id);
  });
}

/** @param {string} id */
export async function copy(id) {
  const original = await read(id);
  if (!original) return;
  // Dated just before the original, which is still the one that a new visit opens.
  const own = { id: newId(), name: `${nameOf(original)} (copy)`, changed: original.changed - 1 };
  await change((transaction) => put(transaction, { ...original, ...own }, {}));
}

/** @param {string} id */
export function remove(id) {
  return change(async (transaction) => {
    for (const store of STORES) {
      await transaction.objectStore(store).delete(store === "parts" ? partsOf(id) : id);
    }
  });
}

/**
 * @param {Transaction} transaction
 * @param {Entry & Texts} entry
 * @param {Texts["parts"]} stored The parts that it has already.
 */
async function put(transaction, { head, parts, ...facts }, stored) {
  const store = transaction.objectStore("parts");
  const fresh = Object.keys(parts).filter((name) => parts[name] !== stored[name]);
  const stale = Object.keys(stored).filter((name) => !(name in parts));
  const requests = [
    ...fresh.map((name) => () => store.put(parts[name], [facts.id, name])),
    () => transaction.objectStore("heads").put(head, facts.id),
    () => transaction.objectStore("facts").put(facts, facts.id),
    ...stale.map((name) => () => store.delete([facts.id, name])),
  ];
  await Promise.all(requests.map(async (request) => request()));
}

/**
 * @template T
 * @param {(transaction: Transaction) => Promise<T>} act
 */
async function change(act) {
  const transaction = (await connect()).transaction(STORES, "readwrite");
  const acting = act(transaction).catch((error) => {
    // A request that throws, unlike one that fails, leaves the transaction to go on.
    if (!transaction.error) transaction.abort();
    throw transaction.error ?? error;
  });
  const [result] = await Promise.all([acting, transaction.done]);
  return result;
}

function connect() {
  const forget = () => {
    connection?.then((database) => database.close()).catch(() => {});
    connection = null;
  };
  const open = async () =>
    openDB(`perceptron-lab:${SITE}`, 1, {
      upgrade(database) {
        for (const store of STORES) database.createObjectStore(store);
      },
      blocking: forget,
      terminated: forget,
    });
  connection ??= open().catch((error) => {
    forget();
    throw error;
  });
  return connection;
}

/** @param {string} id */
const partsOf = (id) => IDBKeyRange.bound([id], [id, []]);

/** @param {unknown} value Whatever is not text is damage, which Python will refuse. */
const asText = (value) =>
  value && typeof value === "string" ? value : JSON.stringify(value ?? null);

/** @type {(id: string, facts: Record<string, unknown> | null | undefined) => Entry} */
function asEntry(id, facts) {
  /** @param {unknown} value */
  const text = (value) => (typeof value === "string" ? value : "");
  return {
    id,
    title: text(facts?.title) || "Untitled",
    name: text(facts?.name),
    picture: text(facts?.picture),
    lesson: facts?.lesson === true,
    changed: new Date(Number(facts?.changed)).getTime() || 0,
    revision: Number(facts?.revision) || 0,
  };
}
