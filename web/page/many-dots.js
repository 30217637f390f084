// Tens of thousands of points would hold the page up, so they are painted a few at a time, out of
// sight. The last picture of them stays until the new one is whole.

import { canvasOf, divertPaint } from "lab/bokeh-private.js";

const AT_ONCE = 6000;

/** For a plot with nothing on it but one layer of dots.
 * @param {import("lab/bokeh-private.js").Internal} plot */
export function paintDotsInPieces(plot) {
  const { context } = canvasOf(plot);
  /** @type {HTMLCanvasElement | null} */
  let last = null;

  function showLast() {
    if (!last) return;
    const { width, height } = context.canvas;
    context.save();
    context.resetTransform();
    context.clearRect(0, 0, width, height);
    context.drawImage(last, 0, 0, width, height);
    context.restore();
  }

  divertPaint(plot, async (indices, paint, isCurrent) => {
    if (indices.length <= AT_ONCE) {
      last = null;
      return paint(context, indices);
    }
    showLast();
    const { width, height } = context.canvas;
    const next = Object.assign(document.createElement("canvas"), { width, height });
    const unseen = /** @type {CanvasRenderingContext2D} */ (next.getContext("2d"));
    unseen.setTransform(context.getTransform());
    for (let first = 0; first < indices.length; first += AT_ONCE) {
      await new Promise((resolve) => setTimeout(resolve));
      if (!isCurrent()) return;
      paint(unseen, indices.slice(first, first + AT_ONCE));
    }
    last = next;
    showLast();
  });
}
