// What both connectors do with BokehJS: load it, show a document's figures, patch them.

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
  Bokeh.logger.set_level("warn");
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

  /** The arguments are what simulator.ui.hosts.components.Channel.answer gives. */
  answer(reply, patchText, arrays) {
    const { resolve, reject } = this.#waiting.shift();
    try {
      const { events, sizes } = JSON.parse(patchText);
      let end = 0;
      const buffers = sizes.map((size, id) => [`${id}`, arrays.slice(end, (end += size))]);
      if (events.length) this.doc.apply_json_patch({ events }, new Map(buffers));
      resolve(reply);
    } catch (error) {
      reject(error);
    }
  }

  fail(message) {
    this.#waiting.shift().reject(new Error(message));
  }

  end(message) {
    this.#ended = new Error(message);
    for (const { reject } of this.#waiting.splice(0)) reject(this.#ended);
  }
}
