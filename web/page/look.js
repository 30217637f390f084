// Tells Python what it cannot know: how large the plots are, and in which theme and notation.

import { send } from "lab/turns.js";

const frames = () => [...document.querySelectorAll("[data-plot]")];

export function look() {
  const shown = frames().filter((frame) => frame.clientWidth > 0);
  const style = getComputedStyle(document.documentElement);
  return {
    do: "look",
    sizes: Object.fromEntries(shown.map((f) => [f.dataset.plot, [f.clientWidth, f.clientHeight]])),
    scales: Object.fromEntries(shown.map((f) => [f.dataset.plot, Number(getComputedStyle(f).getPropertyValue("--scale"))])),
    theme: style.getPropertyValue("--theme").trim(),
    zoom: Number(style.getPropertyValue("--zoom")),
    notation: document.documentElement.dataset.notation,
  };
}

export function reportLook() {
  return send(look(), "look");
}

export function watchLook() {
  const observer = new ResizeObserver(reportLook);
  for (const frame of frames()) observer.observe(frame);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", reportLook);
}
