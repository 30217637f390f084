// The connector for the static site: Python runs in a worker (worker.js).
import { Turns, hostSettings, runBokeh, showFigures } from "host/figures.js";
import { keepExtra } from "lab/first-use.js";

const release = hostSettings();
const failed = new Set();
const STALLED_MS = 10_000;
let worker = null;

document.addEventListener("lab:bridge", ({ detail }) =>
  worker.postMessage({ kind: "bridge", ...detail }, [detail.port]),
);

export async function connect({ progress, died, plotsShown }) {
  if (worker) worker.onmessage = null;
  worker?.terminate();
  const launched = window.takeWorker(failed);
  worker = launched.worker;
  watch(worker);
  try {
    await boot(progress, launched.replay);
    const turns = new Turns(null, (request) => worker.postMessage({ kind: "turn", request }));
    const end = (message) => {
      worker.onmessage = null;
      worker.terminate();
      died(message);
      turns.end(message);
    };
    const started = worker;
    const showPlots = async (text) => {
      turns.doc = Bokeh.require("document").Document.from_json_string(text);
      await showFigures(turns.doc);
      if (started !== worker) return;
      worker.postMessage({ kind: "plots shown" });
      plotsShown();
      keepOffline();
    };
    worker.onmessage = ({ data }) => {
      if (data.kind === "answer") turns.answer(data.block);
      else if (data.kind === "skipped") turns.skip();
      else if (data.kind === "failure") turns.fail(data.message);
      else if (data.kind === "extra") keepExtra(data.path);
      else if (data.kind === "bokeh") runBokeh(data.source);
      else if (data.kind === "plots") showPlots(data.document).catch((error) => end(error.message));
      else {
        failed.add(data.path);
        end(data.message);
      }
    };
    worker.onerror = (event) => end(`Python stopped: ${event.message}`);
    progress(1, "Ready");
    return turns.exchange;
  } catch (error) {
    worker.onmessage = null;
    worker.terminate();
    throw error;
  }
}

/** A worker that ends without a word is made to say that it died. */
function watch(watched) {
  watched.addEventListener("message", (event) => {
    if (event.data.kind !== "alive") return;
    event.stopImmediatePropagation();
    const data = { kind: "died", message: "Python stopped: the browser ended it." };
    navigator.locks.request(event.data.lock, () => watched.onmessage?.({ data }));
  });
}

/** Resolves once Python takes turns. */
function boot(show, replay) {
  let timer;
  const progress = (fraction, text) => {
    clearTimeout(timer);
    show(fraction, text);
    const stalled = `${text}. Nothing has arrived for ${STALLED_MS / 1000} seconds: check your connection.`;
    if (text.startsWith("Downloading")) timer = setTimeout(show, STALLED_MS, fraction, stalled);
  };
  return new Promise((resolve, reject) => {
    worker.onerror = ({ message = "it could not be downloaded" }) =>
      reject(new Error(`${release.worker} did not start: ${message}.`));
    worker.onmessage = ({ data }) => {
      if (data.kind === "progress") progress(data.fraction, data.text);
      else if (data.kind === "died") {
        failed.add(data.path);
        reject(new Error(data.message));
      } else resolve();
    };
    progress(0, "Downloading Python");
    replay();
  }).finally(() => clearTimeout(timer));
}

// Registered last, so that it copies the files from the browser's cache, not the network.
async function keepOffline() {
  try {
    const registration = await navigator.serviceWorker.register("service-worker.js");
    registration.active?.postMessage(release.id);
  } catch {
    // Storage is refused, or the page is not on https. It works all the same, online.
  }
}
