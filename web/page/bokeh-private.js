// Every use of a private name of BokehJS, which is why its version is pinned.
// tests/browser/test_private_names.py fails if one changes; docs/reference/performance.md says what each is worth.

/** @typedef {any} Internal Something of Bokeh's that has no published type. */

/** @param {string} name @returns {Internal} */
const internal = (name) => /** @type {Internal} */ (globalThis).Bokeh.require(name);

/** Replace a method, and refuse if it has gone: a new name would be ignored without a word.
 * @param {Internal} owner @param {string} name @param {Function} replacement */
function replace(owner, name, replacement) {
  if (typeof owner[name] !== "function") throw new Error(`BokehJS no longer has ${name}.`);
  owner[name] = replacement;
}

const nothing = () => {};

/** Each paint would move an empty element over each renderer's marks, and so lay the page out. */
export function skipPositioning() {
  const { RendererView } = internal("models/renderers/renderer");
  replace(RendererView.prototype, "update_position", nothing);
}

/** A renderer keeps four more copies of its glyph up to date, for selecting, muting and zooming,
 * and sets about painting even when it has no marks.
 * @param {Internal} plot */
export function spareGlyphs(plot) {
  for (const renderer of plot.computed_renderer_views) {
    if (!renderer.glyph) continue;
    for (const use of ["decimated", "selection", "nonselection", "muted"]) {
      for (const method of ["set_data", "set_visuals", "map_data"]) {
        replace(renderer[`${use}_glyph`], method, nothing);
      }
    }
    const paint = renderer.paint.bind(renderer);
    renderer.paint = (/** @type {Internal} */ context) =>
      renderer.glyph.data_size && paint(context);
  }
}

/** Bokeh waits on a timer between paints, which skips frames. The page does its own pacing.
 * @param {Internal} plot */
export function paintEveryFrame(plot) {
  /** @type {Promise<void> | null} */
  let next = null;
  const request = () => {
    next ??= new Promise(requestAnimationFrame).then(() => {
      next = null;
      if (!plot.is_destroyed) plot.repaint();
    });
    return next;
  };
  replace(plot, "throttled_paint", Object.assign(request, { stop: nothing }));
}

/** Have `painter` paint the marks of a plot's one glyph, now or later. Call it after `spareGlyphs`.
 * @typedef {(context: CanvasRenderingContext2D, indices: number[]) => void} Paint
 * @param {Internal} plot
 * @param {(indices: number[], paint: Paint, isCurrent: () => boolean) => void} painter */
export function divertPaint(plot, painter) {
  const [renderer] = plot.computed_renderer_views;
  const { glyph } = renderer;
  const [paintGlyph, paintRenderer] = [glyph.paint.bind(glyph), renderer.paint];
  /** @param {unknown} _context @param {number[]} indices */
  const divert = (_context, indices) => {
    const { x, sx } = glyph; // New data replaces the first, and each paint the second.
    painter(indices, paintGlyph, () => glyph.x === x && glyph.sx === sx && !plot.is_destroyed);
  };
  replace(glyph, "paint", divert);
  renderer.paint = (/** @type {Internal} */ context) =>
    glyph.data_size ? paintRenderer(context) : painter([], nothing, () => false);
}

/** The views of the plots on show. @returns {Internal[]} */
export function plotViews() {
  const { index } = /** @type {Internal} */ (globalThis).Bokeh;
  return index.roots.filter((/** @type {Internal} */ view) => view.canvas_view);
}

/** @param {Internal} plot @returns {{context: CanvasRenderingContext2D, events: HTMLElement}} */
export function canvasOf(plot) {
  return { context: plot.canvas_view.primary.ctx, events: plot.canvas_view.events_el };
}

/** @param {string} url @param {string} token @returns {Promise<Internal>} */
export function pullSession(url, token) {
  return internal("client/connection").pull_session(url, token);
}

/** Reaches the server's `doc.on_message(kind, …)`.
 * @param {Internal} doc @param {string} kind @param {string} text */
export function sendMessage(doc, kind, text) {
  const { MessageSentEvent } = internal("document/events");
  doc._trigger_on_change(new MessageSentEvent(doc, kind, text));
}
