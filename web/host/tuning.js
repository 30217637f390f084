// Spares BokehJS the work that our plots never need, so that Play keeps up with the screen.
// All of this reaches into private names, which is why Bokeh's version is pinned.

export function tuneBokeh() {
  // Each paint would ask for CSS variables that we never set, making the page restyle at once.
  Bokeh.require("core/visuals/visual").VisualProperties.prototype._get_css_value = () => "";
  // It would also move an empty element over each renderer's marks, and so lay the page out.
  Bokeh.require("models/renderers/renderer").RendererView.prototype.update_position = () => {};
}

export function tunePlot(plot) {
  smoothImages(plot.canvas_view.primary.ctx);
  paintEveryFrame(plot);
  plot.canvas_view.overlays.canvas.style.display = "none"; // Always empty, yet costly.
  plot.canvas_view.events_el.removeAttribute("tabindex"); // A click or Tab belongs to our frame.
  plot.computed_renderer_views.filter((view) => view.glyph).forEach(keepOneGlyph);
}

// A renderer keeps four more copies of its glyph up to date, for selecting, muting and zooming.
function keepOneGlyph(renderer) {
  for (const use of ["decimated", "selection", "nonselection", "muted"]) {
    const glyph = renderer[`${use}_glyph`];
    glyph.set_data = glyph.set_visuals = glyph.map_data = () => {};
  }
  const paint = renderer.paint.bind(renderer);
  renderer.paint = (context) => renderer.glyph.data_size && paint(context);
}

// Bokeh waits on a timer between paints, which skips frames. The page does its own pacing.
function paintEveryFrame(plot) {
  let next = null;
  const request = () =>
    (next ??= new Promise(requestAnimationFrame).then(() => {
      next = null;
      if (!plot.is_destroyed) plot.repaint();
    }));
  plot.throttled_paint = Object.assign(request, { stop() {} });
}

// Bokeh draws images as hard squares and has no option for it. Ours sample smooth functions.
function smoothImages(context) {
  Object.defineProperty(context, "imageSmoothingEnabled", { set() {}, configurable: true });
}
