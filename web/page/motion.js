// Keeps the time for simulator/ui/motion.py: asks for each picture of a glide, and shows pulses.

import { openers } from "lab/main.js";
import { send } from "lab/turns.js";

/** @typedef {{motion: number, seconds: number, pulses: Record<string, string>}} Motion */

const reduced = matchMedia("(prefers-reduced-motion: reduce)");
const permission = () => ({ do: "allow_motion", on: !reduced.matches });
/** @type {Motion | null} */
let current = null;

export function install() {
  openers.push(() => [permission()]);
  reduced.addEventListener("change", () => send(permission()));
  document.addEventListener("lab:reply", (event) => {
    /** @type {{commands: {do: string}[], regions: Record<string, string>}} */
    const { commands, regions } = /** @type {CustomEvent} */ (event).detail;
    if (commands.some((command) => command.do === "restart")) send(permission());
    // They were laid out for the diagram that has just gone.
    if ("side-overlay" in regions) clearPulses();
  });
  document.addEventListener("lab:motion", (event) => {
    /** @type {Motion} */
    const motion = /** @type {CustomEvent} */ (event).detail;
    current = motion;
    clearPulses();
    for (const [plot, drawing] of Object.entries(motion.pulses)) showPulses(plot, drawing);
    if (motion.seconds) glide(motion);
  });
}

/** One picture is asked for at a time, by the clock, so a slow machine just shows fewer.
 * @param {Motion} motion */
async function glide(motion) {
  const began = performance.now();
  for (let time = 0; time < 1; ) {
    await new Promise(requestAnimationFrame);
    if (motion !== current) return;
    time = Math.min((performance.now() - began) / (1000 * motion.seconds), 1);
    await send({ do: "glide", motion: motion.motion, on: Math.sin((time * Math.PI) / 2) });
  }
}

/** @param {string} plot @param {string} drawing */
function showPulses(plot, drawing) {
  const labels = document.getElementById(`${plot}-labels`);
  labels?.insertAdjacentHTML("beforebegin", drawing);
  const pulses = labels?.previousElementSibling;
  pulses?.lastElementChild?.addEventListener("animationend", () => pulses.remove());
}

function clearPulses() {
  for (const pulses of document.querySelectorAll(".pulses")) pulses.remove();
}
