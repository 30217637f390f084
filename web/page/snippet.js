// The page's share of the Embed dialog: what only it knows, and the clipboard.

import { send } from "lab/turns.js";

export function install() {
  let told = "";
  document.addEventListener("lab:reply", ({ detail: { dialog } }) => {
    const facts = dialog === "embed" ? JSON.stringify(pageFacts()) : "";
    if (facts && facts !== told) send({ do: "embed_from", ...JSON.parse(facts) });
    told = facts;
  });
  document.getElementById("dialog").addEventListener("click", ({ target }) => {
    const snippet = target.closest(".snippet");
    if (!snippet) return;
    snippet.querySelector("input").select();
    const label = target.closest("button")?.querySelector("span");
    if (!label) return;
    // Unlike navigator.clipboard, this also works on a room's server, which has no https.
    label.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
    setTimeout(() => (label.textContent = "Copy HTML"), 2000);
  });
}

function pageFacts() {
  const parts = [...document.querySelectorAll(":is(#pace, #controls) [data-part]")];
  return {
    address: location.origin + location.pathname,
    parts: parts.map((part) => part.dataset.part),
  };
}
