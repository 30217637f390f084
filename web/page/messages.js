// `window.perceptronLab` for the page that embeds this one, and for no other window.

import { wake } from "lab/embed.js";

const plain = (name) => (lab) => lab.send({ do: name });
const COMMANDS = {
  start: (lab) => lab.ready,
  load: (lab, { scenario }) => lab.load(scenario ?? null),
  set: (lab, { key, value }) => lab.send({ do: "set", key: String(key), value: String(value) }),
  ...Object.fromEntries(["play", "pause", "step", "back", "reset"].map((n) => [n, plain(n)])),
};

// Not every browser says who the parent is; then news goes out once the parent has spoken.
let parentOrigin = location.ancestorOrigins?.[0];

export function install() {
  if (window.parent === window) return;
  parentOrigin ??= document.referrer && new URL(document.referrer).origin;
  window.addEventListener("message", ({ source, origin, data }) => {
    if (source !== window.parent || typeof data?.perceptronLab !== "string") return;
    parentOrigin = origin;
    answer(data).then(
      (state) => tell("reply", { id: data.id, state }),
      (error) => tell("reply", { id: data.id, error: error.message }),
    );
  });
  document.addEventListener("lab:lesson", ({ detail }) => tell("lesson", detail));
  window.perceptronLab.ready.then(() => tell("ready"));
  tell("listening");
}

async function answer(message) {
  const [name, lab] = [message.perceptronLab, window.perceptronLab];
  if (Object.hasOwn(COMMANDS, name)) {
    wake();
    await COMMANDS[name](lab, message);
  } else if (name !== "state") {
    const known = ["state", ...Object.keys(COMMANDS)].join(", ");
    throw new Error(`There is no command "${name.slice(0, 40)}". Commands: ${known}.`);
  }
  await lab.ready;
  return lab.state();
}

function tell(kind, details) {
  // A page opened as a file has no origin to name. The message still goes to the parent alone.
  const origin = ["null", "file://"].includes(parentOrigin) ? "*" : parentOrigin;
  if (origin) window.parent.postMessage({ ...details, perceptronLab: kind }, origin);
}
