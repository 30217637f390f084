// Pointing at, touching or focusing an element with data-of lights all that are of the same weight,
// neuron or point. The names are those of simulator/ui/views/pointing.py.

// A rule, not a class on each element, so that the light outlasts their being drawn again.
const style = document.createElement("style");

export function install() {
  document.head.append(style);
  /** @type {EventTarget | null} */
  let touched = null;
  document.addEventListener("pointerover", ({ pointerType, target }) => {
    if (pointerType !== "touch") light(target);
  });
  // A tap's light stays until the next tap, so that a phone can scroll to see what else is lit.
  document.addEventListener("pointerdown", ({ target }) => {
    touched = target;
  });
  document.addEventListener("pointerup", ({ pointerType }) => {
    if (pointerType === "touch") light(touched);
  });
  document.addEventListener("pointerout", ({ pointerType, relatedTarget }) => {
    if (pointerType !== "touch" && !relatedTarget) light(null);
  });
  document.addEventListener("focusin", ({ target }) => {
    if (target instanceof Element && target.matches(":focus-visible")) light(target);
  });
}

/** @param {EventTarget | null} target */
function light(target) {
  const owner = target instanceof Element ? target.closest("[data-of]") : null;
  const names = owner?.getAttribute("data-of")?.match(/[\w-]+/g) ?? [];
  const selectors = names.map((name) => `:root [data-of~="${name}"]`);
  const rule = names.length ? `${selectors} { --lit: 1; }` : "";
  if (style.textContent !== rule) style.textContent = rule;
}
