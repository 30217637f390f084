// What the connectors do with BokehJS: load it, show a document's figures, patch them.

import { tuneBokeh, tunePlot } from "host/tuning.js";
import { plotViews } from "lab/bokeh-private.js";

// Characters. Panel's server hangs up on a message over 20 MB, and Jupyter's on one over 10.
const LONGEST_PIECE = 2_000_000;
const utf8 = new TextDecoder();
let shown = null;

/** What the server or the site builder wrote into a page for its connector. */
export function hostSettings(page = document) {
  return JSON.parse(page.getElementById("host").textContent);
}

export async function loadBokeh(url) {
  if (window.Bokeh) return;
  await new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: url, onload: resolve });
    script.onerror = () => reject(new Error("The plotting library, BokehJS, could not be loaded."));
    document.head.append(script);
  });
  setUpBokeh();
}

/** From its text, since a same-origin content policy allows a script no `blob:` address. */
export function runBokeh(text) {
  if (window.Bokeh) return;
  document.head.append(Object.assign(document.createElement("script"), { text }));
  setUpBokeh();
}

function setUpBokeh() {
  Bokeh.logger.set_level("warn");
  tuneBokeh();
}

/** Draw each root in the element that has its name, in place of an earlier connection's. */
export async function showFigures(doc) {
  if (shown) {
    shown.clear({ sync: false });
    Bokeh.documents.splice(Bokeh.documents.indexOf(shown), 1);
  }
  shown = doc;
  const nowhere = document.createElement("div");
  const elements = doc.roots().map((root) => document.getElementById(root.name) ?? nowhere);
  await Bokeh.embed.add_document_standalone(doc, nowhere, elements);
  plotViews().forEach(tunePlot);
}

/** A request in pieces that a websocket takes, since it may hold a large file. */
export function inPieces(request) {
  const pieces = [];
  while (request.length > LONGEST_PIECE) {
    pieces.push(request.slice(0, LONGEST_PIECE).replace(/[\ud800-\udbff]$/, "")); // Half an emoji.
    request = request.slice(pieces.at(-1).length);
  }
  return [...pieces, request];
}

/** Pairs each request with its answer. `send` passes a request to Python. */
export class Turns {
  #waiting = [];
  #ended = null;

  constructor(doc, send) {
    this.doc = doc;
    this.exchange = (request) =>
      new Promise((resolve, reject) => {
        if (this.#ended) throw this.#ended;
        this.#waiting.push({ resolve, reject });
        send(request);
      });
  }

  /** `block` is what simulator.ui.hosts.components.Channel.answer gives. */
  answer(block) {
    const [reply, patch, ...arrays] = unframed(block);
    const patchPlots = () => {
      const events = JSON.parse(utf8.decode(patch));
      const buffers = new Map(arrays.map((array, id) => [`${id}`, array]));
      if (events.length) this.doc.apply_json_patch({ events }, buffers);
    };
    this.#waiting.shift().resolve({ text: utf8.decode(reply), patchPlots });
  }

  skip() {
    this.#waiting.shift().resolve(null);
  }

  fail(message) {
    this.#waiting.shift().reject(new Error(message));
  }

  end(message) {
    this.#ended = new Error(message);
    for (const { reject } of this.#waiting.splice(0)) reject(this.#ended);
  }
}

function unframed(block) {
  const [count] = new Uint32Array(block, 0, 1);
  let end = 4 * (count + 1);
  return Array.from(new Uint32Array(block, 4, count), (size) => block.slice(end, (end += size)));
}
