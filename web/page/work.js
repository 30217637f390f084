// One piece of work: its newest texts, held in case Python dies, and their way into My work.

import { newId, read, write } from "lab/entries.js";
import { isOurs } from "lab/tab.js";

/**
 * @typedef {import("lab/entries.js").Texts} Texts
 * @typedef {import("lab/entries.js").Entry & Texts} Stored
 * @typedef {Texts & {work: string, dropped: string[], whole: boolean, title: string,
 *   picture: string | null, picture_due: boolean, lesson: boolean}} Keep
 */

export class Work {
  /** @type {Texts | null} */
  texts = null;
  /** @type {Stored | null} Its entry, as it was last read or written. */
  stored = null;
  /** Whether the student has made a change that is not stored. */
  edited = false;
  wasShown = false;
  #facts = { title: "", picture: "", lesson: false };
  #spareId = newId();
  #due = false;
  /** @type {Promise<void> | null} */
  #writing = null;

  /**
   * @param {string} token Python's name for it.
   * @param {Stored | Texts} [found]
   */
  constructor(token, found) {
    this.token = token;
    if (found) this.texts = { head: found.head, parts: found.parts };
    if (found && "id" in found) [this.stored, this.#facts.picture] = [found, found.picture];
  }

  /** The entry that it may be about to have, then the one that it has. */
  get ids() {
    return this.stored ? [this.#spareId, this.stored.id] : [this.#spareId];
  }

  get isStored() {
    return !this.#due && !this.#writing;
  }

  /** @type {(keep: Keep, isEdit: boolean) => void} */
  take({ head, parts, dropped, whole, title, picture, lesson }, isEdit) {
    const all = { ...(whole ? {} : this.texts?.parts), ...parts };
    for (const name of dropped) delete all[name];
    this.edited ||= isEdit && head !== this.texts?.head;
    this.texts = { head, parts: all };
    this.#facts = { title, lesson, picture: picture ?? this.#facts.picture };
    this.#due = true;
  }

  /** Spare the memory of work that has left the screen. It is handed over whole if it returns. */
  shed() {
    this.texts = null;
    if (!this.stored) return;
    // Their names stay, for the next write to delete those that are no longer needed.
    const parts = Object.fromEntries(Object.keys(this.stored.parts).map((name) => [name, ""]));
    this.stored = { ...this.stored, head: "", parts };
  }

  /** Read what was shed, should the work have returned unchanged. */
  async recover() {
    const found = !this.texts && this.stored && (await read(this.stored.id).catch(() => null));
    if (found) [this.stored, this.texts] = [found, { head: found.head, parts: found.parts }];
  }

  /** Resolves once all that it has taken is stored. Changes that come meanwhile share a write. */
  store() {
    this.#writing ??= this.#write().finally(() => {
      this.#writing = null;
    });
    return this.#writing;
  }

  async #write() {
    try {
      while (this.#due && this.texts) {
        this.#due = false;
        const [work, before] = [{ ...this.texts, ...this.#facts }, this.stored];
        this.stored = await write(
          work,
          this.#spareId,
          before,
          !before || (await isOurs(before.id)),
        );
        if (this.stored.id === this.#spareId) this.#spareId = newId();
      }
      this.edited = false;
    } catch (error) {
      this.#due = this.edited = true;
      throw error;
    }
  }
}
