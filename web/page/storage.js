// Keeps the snapshots that Python takes (features/keeper.py), and opens the link in the address.
// The newest is held in memory, for when Python dies. A tab's own copy comes before the shared
// one, so that two tabs do not swap their work on a reload. An embed stores nothing.

import { embedding } from "lab/embed.js";
import { openers } from "lab/main.js";
import { send } from "lab/turns.js";

const KEY = `perceptron-lab:work:${location.pathname.replace(/index\.html$/, "")}`;
const STORES = window.top === window && !embedding ? ["sessionStorage", "localStorage"] : [];
const LULL_MS = 400;

let latest = null;
let unwritten = false;
let linkOpened = false;
let toldFull = false;

export function install() {
  openers.unshift(() => [
    { do: "resume", text: latest ?? stored() },
    ...(!latest && hasLink() ? [openLink()] : []),
  ]);
  addEventListener("hashchange", () => hasLink() && send(openLink()));

  const writeSoon = debounced(write);
  document.addEventListener("lab:link-opened", () => (linkOpened = true));
  document.addEventListener("lab:unsaved", debounced(() => send({ do: "snapshot" })));
  document.addEventListener("lab:snapshot", ({ detail }) => {
    [latest, unwritten] = [detail.text, true];
    if (linkOpened) write();
    else writeSoon();
  });
  addEventListener("pagehide", write);
  document.addEventListener("visibilitychange", write);

  const { restart } = perceptronLab;
  perceptronLab.restart = async () => {
    await Promise.all([restart(), send({ do: "resume" })]);
    [latest, unwritten] = [null, false];
    eachStore((store) => store.removeItem(KEY));
  };
}

const hasLink = () => new URLSearchParams(location.hash.slice(1)).has("s");
const openLink = () => ({ do: "open_link", text: location.hash });
const stored = () => eachStore((store) => store.getItem(KEY)).find(Boolean) ?? null;

function debounced(action) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, LULL_MS);
  };
}

/** The results from the stores that the browser allows. */
function eachStore(use) {
  return STORES.flatMap((name) => {
    try {
      return [use(window[name])];
    } catch {
      return [];
    }
  });
}

function write() {
  if (!unwritten) return;
  const outcomes = eachStore((store) => {
    store.removeItem(KEY); // Older work must not pass for this, should this not fit.
    try {
      store.setItem(KEY, latest);
      return true;
    } catch {
      return false;
    }
  });
  const kept = outcomes.includes(true);
  const full = outcomes.length > 0 && !kept;
  if (full && !toldFull && latest.length > 1e6) send({ do: "storage_full" });
  if (kept && linkOpened) forgetLink();
  [unwritten, linkOpened, toldFull] = [false, false, full];
}

// Once a link's work is stored, a reload should bring back what was done since.
function forgetLink() {
  const others = location.hash.slice(1).split("&").filter((pair) => !pair.startsWith("s="));
  const fragment = others.length ? `#${others.join("&")}` : "";
  history.replaceState(history.state, "", location.href.split("#")[0] + fragment);
}
