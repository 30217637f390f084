// The dialog My work, whose HTML is in features/my_work.py, and what is said when storing fails.

import { say } from "lab/announcer.js";
import * as entries from "lab/entries.js";
import { hear, resuming, STORES_WORK, shownEntry, storeAll, tell } from "lab/storage.js";
import { send } from "lab/turns.js";

/** @typedef {import("lab/entries.js").Entry} Entry */

const FULL =
  "The browser’s storage is full, so your latest changes are not stored. " +
  "Delete something in My work, or save a file from Share.";
const REFUSED =
  "The browser does not let this page store your work. To keep it, save a file from Share.";
const DATE = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** @type {<T extends Element = HTMLElement>(selector: string, within?: ParentNode) => T} */
const find = (selector, within = document) => /** @type {never} */ (within.querySelector(selector));
/** @type {HTMLDialogElement} */
const dialog = find("#my-work");
const [rows, warning] = [find("ul", dialog), find("#storage-warning")];
let warned = "";

/** @type {Record<string, (id: string, row: HTMLElement) => unknown>} */
const ACTIONS = {
  open,
  save,
  copy: (id) => entries.copy(id).then(() => say("Copied.")),
  cancel: (_, row) => ask(row, ""),
  rename: (_, row) => ask(row, "rename"),
  delete: (_, row) => ask(row, "delete"),
  async confirm(id, row) {
    const next = row.nextElementSibling ?? row.previousElementSibling ?? dialog;
    await entries.remove(id);
    find("button", next).focus();
    say("Deleted.");
    storeAll(); // There may be room now.
  },
};

export function install() {
  document.body.classList.toggle("no-storage", !STORES_WORK);
  document.addEventListener("click", ({ target }) => {
    if (!(STORES_WORK && target instanceof Element && target.closest("[data-my-work]"))) return;
    dialog.showModal();
    storeAll();
    refresh();
  });
  listenInDialog();
  addEventListener("focus", refresh); // Another tab may have changed it.
  hear("stored", (/** @type {{all: boolean}} */ { all }) => {
    if (all) [warned, warning.hidden] = ["", true];
    refresh();
  });
  hear("not-stored", (/** @type {{error: unknown}} */ { error }) => {
    const text = isFull(error) ? FULL : REFUSED;
    if (text !== warned) warn(text);
    warned = text;
  });
  find("button", warning).addEventListener("click", () => {
    warning.hidden = true;
  });
}

function listenInDialog() {
  dialog.addEventListener("click", ({ target }) => {
    const button = target instanceof Element ? target.closest("button") : null;
    const [action, row] = [button?.dataset.action, button?.closest("li")];
    if (action === "close") dialog.close();
    else if (action && row) perform(() => ACTIONS[action](row.dataset.id ?? "", row));
  });
  dialog.addEventListener("submit", (event) => {
    event.preventDefault();
    event.stopPropagation(); // It is not a command for Python.
    const row = find('[data-asks="rename"]', rows);
    const name = /** @type {HTMLInputElement} */ (find("input", row)).value.trim();
    ask(row, "");
    perform(() => entries.rename(row.dataset.id ?? "", name));
  });
  dialog.addEventListener("keydown", (event) => {
    const row = find("[data-asks]", rows);
    if (event.key !== "Escape" || !row) return;
    event.preventDefault();
    ask(row, "");
  });
  dialog.addEventListener("mousedown", ({ target, clientX: x, clientY: y }) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    if (target === dialog && (x < left || x > right || y < top || y > bottom)) dialog.close();
  });
  dialog.addEventListener("close", () => dialog.open || rows.replaceChildren());
}

/** @param {() => unknown} action */
async function perform(action) {
  try {
    await action();
  } catch (error) {
    warn(isFull(error) ? "The browser’s storage is full." : "The browser’s storage refused that.");
  }
  await refresh();
}

/** @param {string} id */
async function open(id) {
  const [found, shown] = [await entries.read(id), shownEntry()];
  if (!found) return;
  const isShown = id === shown?.id && found.revision === shown.revision;
  if (isShown || !(await send(resuming(found)))) dialog.close();
}

/** @param {string} id */
async function save(id) {
  const found = await entries.read(id);
  if (!found) return;
  const { head, parts } = found;
  const stem = entries.nameOf(found).match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["perceptron-lab"];
  const name = stem.join("-").slice(0, 80);
  if (!(await send({ do: "save_stored", name: `${name}.json`, head, parts }))) return;
  tell("download", { name: `${name}-damaged.txt`, text: [head, ...asLines(parts)].join("\n") });
}

/** @param {Record<string, string>} parts */
const asLines = (parts) => Object.entries(parts).map(([name, text]) => `${name}\t${text}`);

/**
 * Put a question in place of a row's buttons, or with "" take it away.
 * @type {(row: HTMLElement, question: string) => void}
 */
function ask(row, question) {
  const before = row.dataset.asks;
  for (const other of rows.children) other.removeAttribute("data-asks");
  if (!question) return find(`[data-action="${before}"]`, row)?.focus();
  row.dataset.asks = question;
  if (question === "delete") return find('.deleting [data-action="cancel"]', row).focus();
  const box = /** @type {HTMLInputElement} */ (find("input", row));
  box.value = find("h3", row).textContent;
  box.focus();
  box.select();
}

/** Rows are changed in place and keep their order, so that nothing moves under the pointer. */
async function refresh() {
  if (!dialog.open) return;
  const listed = await entries.list().catch(() => null);
  if (!dialog.open) return;
  find(".refused", dialog).hidden = Boolean(listed);
  find(".empty", dialog).hidden = listed?.length !== 0;
  const spare = new Map([...rows.querySelectorAll("li")].map((row) => [row.dataset.id, row]));
  /** @type {HTMLElement | null} */
  let above = null;
  for (const entry of listed ?? []) {
    /** @type {HTMLElement} */
    const row = spare.get(entry.id) ?? newRow(above);
    spare.delete(entry.id);
    fill(row, entry);
    above = row;
  }
  for (const row of spare.values()) row.remove();
}

/** @param {HTMLElement | null} above */
function newRow(above) {
  const { content } = /** @type {HTMLTemplateElement} */ (find("template", dialog));
  const row = find("li", document.importNode(content, true));
  if (above) above.after(row);
  else rows.prepend(row);
  return row;
}

/** @type {(row: HTMLElement, entry: Entry) => void} */
function fill(row, entry) {
  const name = entries.nameOf(entry);
  const isShown = entry.id === shownEntry()?.id;
  row.dataset.id = entry.id;
  row.ariaCurrent = isShown ? "true" : null;
  find("h3", row).textContent = name;
  const notes = [entry.changed && DATE.format(entry.changed), entry.lesson && "Lesson"];
  find(".note", row).textContent = [...notes, isShown && "On screen"].filter(Boolean).join(" · ");
  for (const button of row.querySelectorAll("[data-label]")) {
    button.ariaLabel = button.getAttribute("data-label")?.replace("…", () => name) ?? null;
  }
  // As an image, SVG runs nothing and fetches nothing.
  const image = /** @type {HTMLImageElement} */ (find("img", row));
  const address = `data:image/svg+xml,${encodeURIComponent(entry.picture.toWellFormed())}`;
  if (entry.picture && image.src !== address) image.src = address;
  image.hidden = !entry.picture;
}

/** @param {unknown} error */
const isFull = (error) => error instanceof DOMException && error.name === "QuotaExceededError";

/** @param {string} text */
function warn(text) {
  warning.hidden = false;
  find("p", warning).textContent = text;
}
