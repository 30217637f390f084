// Spares BokehJS the work that our plots never need, so that Play keeps up with the screen.

import { canvasOf, paintEveryFrame, skipPositioning, spareGlyphs } from "lab/bokeh-private.js";
import { paintDotsInPieces } from "lab/many-dots.js";

export function tuneBokeh() {
  skipPositioning();
}

export function tunePlot(plot) {
  const { context, events } = canvasOf(plot);
  smoothImages(context);
  paintEveryFrame(plot);
  events.removeAttribute("tabindex"); // A click or Tab belongs to our frame.
  spareGlyphs(plot);
  if (plot.model.name === "plot-dots") paintDotsInPieces(plot);
}

// Bokeh draws images as hard squares and has no option for it. Ours sample smooth functions, but
// for those so few pixels across that each is meant to be seen, as in simulator/ui/drawing/svg.py.
function smoothImages(context) {
  const draw = context.drawImage.bind(context);
  context.drawImage = (image, ...place) => {
    context.imageSmoothingEnabled = Math.min(image.width, image.height) > 16;
    draw(image, ...place);
  };
}
