// Marks the page with the panel whose Enlarge button is pressed, for web/styles/96-enlarged.css.

import { send } from "lab/turns.js";

const root = document.documentElement;
let scrolled = 0; // Where a page of stacked cards was, to come back to.

export const isEnlarged = () => "enlarged" in root.dataset;

export function install() {
  // After parts.js has had the reply, since a lesson or an embed may hide that panel.
  document.addEventListener("lab:reply", () => queueMicrotask(follow));
  // Before anything closes: an Escape that has something else to end does only that.
  addEventListener("keydown", leaveOnEscape, { capture: true });
}

function follow() {
  const pressed = document.querySelector('.enlarge[aria-pressed="true"]');
  const card = /** @type {HTMLElement | null | undefined} */ (pressed?.closest(".card"));
  const hidden = document.body.dataset.without?.split(" ") ?? [];
  const panel = hidden.includes(card?.dataset.part ?? "") ? undefined : card?.dataset.part;
  if (panel === root.dataset.enlarged) return;
  if (!isEnlarged()) scrolled = scrollY;
  document.querySelector(".card.enlarged")?.classList.remove("enlarged");
  if (panel) {
    root.dataset.enlarged = panel;
    card?.classList.add("enlarged");
  } else {
    delete root.dataset.enlarged;
    scrollTo(0, scrolled);
  }
}

/** @param {KeyboardEvent} event */
function leaveOnEscape({ key }) {
  if (key !== "Escape" || !isEnlarged()) return;
  if (document.querySelector("dialog[open], aside:popover-open, .cursor.holding")) return;
  send({ do: "enlarge" });
}
