// Puts each of Python's replies on the screen.

import { morph, settle } from "lab/morph.js";

let shown = null;
let frames = 0;
let unsettled = false;

/** The frame on screen, or null before the first. */
export function state() {
  return shown && { ...shown, frames };
}

export function draw(reply, settled) {
  for (const [id, html] of Object.entries(reply.regions)) {
    morph(document.getElementById(id), html, settled);
  }
  if (!reply.whole) return;
  if (settled && (unsettled || reply.refusals.length)) settle(document.body);
  unsettled = !settled;
  shown = reply.state ?? shown;
  frames++;
  if (document.body.dataset.chapter !== shown.chapter) document.body.dataset.chapter = shown.chapter;
  if (settled) showDialog(reply.dialog);
  announce("reply", reply);
  for (const { kind, ...detail } of reply.effects) announce(kind, detail);
}

function announce(kind, detail) {
  document.dispatchEvent(new CustomEvent(`lab:${kind}`, { detail }));
}

function showDialog(name) {
  const dialog = document.getElementById("dialog");
  if (name) dialog.dataset.name = name;
  if (Boolean(name) === dialog.open) return;
  if (name) dialog.showModal();
  else dialog.close();
}
