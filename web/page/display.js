// The reader's theme, notation, projector mode and shortcuts, remembered where storage is allowed.

import { embedding } from "lab/embed.js";
import { reportLook } from "lab/look.js";

const KEY = "perceptron-lab-display";
const root = document.documentElement;

export const display = { theme: "system", notation: "", projector: false, shortcuts: true };

export function install() {
  const panel = document.getElementById("display");
  Object.assign(display, remembered());
  if (embedding) Object.assign(display, { theme: embedding.get("theme"), projector: false });
  if (display.theme !== "light" && display.theme !== "dark") display.theme = "system";
  if (embedding) display.notation = embedding.get("notation");
  const notations = [...panel.querySelectorAll('[name="notation"]')].map((input) => input.value);
  if (!notations.includes(display.notation)) display.notation = notations[0];
  show(panel);
  panel.addEventListener("change", ({ target }) => {
    display[target.name] = target.type === "checkbox" ? target.checked : target.value;
    show(panel);
    reportLook();
    remember();
  });
}

function show(panel) {
  root.dataset.theme = display.theme;
  root.dataset.notation = display.notation;
  root.toggleAttribute("data-projector", Boolean(display.projector));
  for (const input of panel.querySelectorAll("input")) {
    const value = display[input.name];
    const on = input.type === "radio" ? value === input.value : Boolean(value);
    input.checked = input.defaultChecked = on;
  }
}

function remembered() {
  try {
    return JSON.parse(localStorage.getItem(KEY));
  } catch {
    return null;
  }
}

function remember() {
  try {
    if (!embedding) localStorage.setItem(KEY, JSON.stringify(display));
  } catch {
    // Storage is refused, so the choice lasts for this visit.
  }
}
