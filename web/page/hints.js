// A hint is a `title`, which a browser shows only to a mouse. This shows it to the keyboard, on
// focus, and to a finger: on a tap, or on a long press where a tap would press a button.

const LONG_PRESS_MS = 500;
const READING_MS = 8000;
const SLIP = 9; // Pixels that a finger may move and still be pressing.
const GAP = 6; // Pixels, from the thing explained and from the window's edge.
const FOCUSABLE = "a, button, input, select, textarea, [tabindex]";

const hint = /** @type {HTMLElement} */ (document.getElementById("hint"));
/** @type {Element | null} */
let subject = null;
/** @type {() => string} What the subject's hint says now. */
let read = () => "";
let timer = 0;

export function install() {
  /** @type {PointerEvent | null} The last press, until a key follows it. */
  let press = null;
  let wasLong = false;
  /** @param {Event} event */
  const targetOf = (event) => /** @type {Element} */ (event.target);
  /** @type {<K extends keyof WindowEventMap>(kind: K, act: (event: WindowEventMap[K]) => void) => void} */
  const listen = (kind, act) => addEventListener(kind, act, { capture: true });
  const byFinger = () => press !== null && press.pointerType !== "mouse";

  listen("keydown", () => {
    [press, wasLong] = [null, false];
    hide();
  });
  listen("focusin", (event) => {
    const target = targetOf(event);
    if (press || !target.matches(":focus-visible")) return;
    hide();
    // Later, since the focus may have come from a popover that is still closing.
    timer = setTimeout(() => show(target, () => [...ownHint(target), ...hintsWithin(target)]));
  });
  listen("focusout", () => press || hide());
  listen("pointerdown", (event) => {
    [press, wasLong] = [event, false];
    hide();
    const button = targetOf(event).closest("button[title]");
    if (!button || !byFinger()) return;
    timer = setTimeout(() => {
      wasLong = true;
      showToFinger(button);
    }, LONG_PRESS_MS);
  });
  listen("pointermove", ({ x, y }) => {
    if (press && !subject && Math.hypot(x - press.x, y - press.y) > SLIP) hide();
  });
  listen("pointercancel", () => wasLong || hide());
  listen("pointerup", (event) => {
    if (!byFinger() || wasLong) return;
    hide();
    if (!targetOf(event).closest("a, button")) showToFinger(targetOf(event));
  });
  listen("contextmenu", (event) => {
    if (byFinger() && targetOf(event).closest("button[title]")) event.preventDefault();
  });
  listen("click", (event) => {
    if (!wasLong) return;
    wasLong = false;
    event.preventDefault();
    event.stopPropagation();
  });
  for (const kind of ["scroll", "resize", "lab:reply"]) {
    addEventListener(kind, refresh, { capture: true });
  }
}

/** @param {Element} element */
function ownHint(element) {
  const title = element.closest("[title]")?.getAttribute("title");
  return title ? [title] : [];
}

/**
 * What the focus cannot reach is explained along with the field or the group that holds it.
 * @param {Element} focused
 */
function hintsWithin(focused) {
  if (focused.matches('[role="application"], [tabindex="-1"]')) return [];
  const holder = focused.closest(".field") ?? focused;
  return [...holder.querySelectorAll(`[title]:not(${FOCUSABLE}, :has(${FOCUSABLE}))`)].map(
    (each) => `${each.textContent}: ${each.getAttribute("title")}`,
  );
}

/** @param {Element} touched */
function showToFinger(touched) {
  show(touched.closest("[title]") ?? touched, () => ownHint(touched));
  timer = setTimeout(hide, READING_MS);
}

/**
 * @param {Element} element
 * @param {() => string[]} lines
 */
function show(element, lines) {
  hide();
  if (!lines().length) return;
  subject = element;
  read = () => [...new Set(lines())].join("\n");
  hint.showPopover();
  if (!element.hasAttribute("aria-describedby")) element.setAttribute("aria-describedby", hint.id);
  refresh();
}

function hide() {
  clearTimeout(timer);
  if (!subject) return;
  if (subject.getAttribute("aria-describedby") === hint.id) {
    subject.removeAttribute("aria-describedby");
  }
  subject = null;
  hint.hidePopover();
  hint.textContent = "";
}

function refresh() {
  if (!subject) return;
  const text = subject.checkVisibility() ? read() : "";
  if (!text) return hide();
  hint.textContent = text;
  placeBy(subject);
}

/**
 * Above, clear of the finger and of the field's caption, unless there is no room there.
 * @param {Element} element
 */
function placeBy(element) {
  const { left, width } = element.getBoundingClientRect();
  const { top, bottom } = (element.closest(".field") ?? element).getBoundingClientRect();
  const { offsetWidth, offsetHeight } = hint;
  const furthest = document.documentElement.clientWidth - offsetWidth - GAP;
  const above = top - GAP - offsetHeight;
  const below = Math.min(bottom + GAP, innerHeight - offsetHeight);
  hint.style.left = `${Math.max(Math.min(left + (width - offsetWidth) / 2, furthest), GAP)}px`;
  hint.style.top = `${above >= 0 ? above : below}px`;
}
