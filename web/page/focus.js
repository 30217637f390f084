// Keeps the keyboard's focus somewhere that can be seen.

const PANELS = "aside[popover]";
// Where the focus goes when what had it is gone along with its card or dialog: the first on show.
const HOMES = ['[data-part="play"]', '[data-part="step"]', "#lesson-text", ".enlarge"];

/** @type {{element: Element, holder: HTMLElement | null} | null} */
let last = null;

export function install() {
  for (const panel of document.querySelectorAll(PANELS)) {
    panel.addEventListener("toggle", () => {
      const isOutside = !panel.contains(document.activeElement);
      if (panel.matches(":popover-open") && isOutside) enter(/** @type {HTMLElement} */ (panel));
    });
  }
  document.addEventListener("pointerdown", () => {
    last = null;
  });
  document.addEventListener("focusin", ({ target }) => {
    const element = /** @type {Element} */ (target);
    last = { element, holder: element.closest(`.card, dialog, ${PANELS}`) };
    if (element.matches(":focus-visible")) uncover(element);
  });
  // Later, so that a module which knows a better place has its turn first.
  document.addEventListener("lab:reply", () => last && setTimeout(recover));
}

/** @param {HTMLElement} holder */
function enter(holder) {
  holder.tabIndex = -1;
  holder.focus({ preventScroll: true });
}

/**
 * A panel closes rather than hide what the keyboard has moved on to.
 * @param {Element} element
 */
function uncover(element) {
  for (const panel of document.querySelectorAll(`${PANELS}:popover-open`)) {
    if (panel.contains(element) || element.closest(`dialog, ${PANELS}`)) continue;
    element.scrollIntoView({ block: "nearest" });
    const [a, b] = [element.getBoundingClientRect(), panel.getBoundingClientRect()];
    const overlap = a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    if (overlap) /** @type {HTMLElement} */ (panel).hidePopover();
  }
}

function recover() {
  const active = document.activeElement;
  if (!last || (active !== document.body && active !== last.element)) return;
  // A frame never takes its host's focus.
  if (canHoldFocus(last.element) || !document.hasFocus()) return;
  if (last.holder?.checkVisibility()) return enter(last.holder);
  const homes = HOMES.flatMap((home) => [...document.querySelectorAll(home)]);
  /** @type {HTMLElement | undefined} */ (homes.find(canHoldFocus))?.focus({ preventScroll: true });
}

/** @param {Element} element */
function canHoldFocus(element) {
  return element.checkVisibility({ visibilityProperty: true }) && !element.matches(":disabled");
}
