// Saves what Python exports, and completes and copies its links.

const TYPES = { csv: "text/csv", svg: "image/svg+xml", json: "application/json" };
const PNG_SCALE = 3; // About 300 dots an inch, across a page.

export function install() {
  document.addEventListener("lab:download", async ({ detail: { name, text } }) => {
    const kind = name.split(".").pop();
    // Excel reads accents correctly only after a byte-order mark.
    const mark = kind === "csv" && /[^\0-\x7f]/.test(text) ? "\ufeff" : "";
    const type = TYPES[kind] ?? "text/plain";
    save(name, kind === "png" ? await png(text) : new Blob([mark, text], { type }));
  });
  document.addEventListener("lab:reply", ({ detail }) => {
    if (!detail.regions["dialog-body"]) return;
    for (const box of document.querySelectorAll("input[data-fragment]")) {
      box.value = `${location.href.split("#")[0]}#${box.dataset.fragment}`;
    }
  });
  document.addEventListener("click", ({ target }) => {
    if (target.matches("input[data-fragment]")) target.select();
    if (target.matches("[data-copy-link]")) copy(target);
  });
}

function save(name, blob) {
  const link = Object.assign(document.createElement("a"), { download: name });
  link.href = URL.createObjectURL(blob);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function png(svg) {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([svg], { type: TYPES.svg }));
  await image.decode();
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [PNG_SCALE * image.width, PNG_SCALE * image.height];
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

async function copy(button) {
  const box = button.parentElement.querySelector("[data-fragment]");
  let outcome = "Copied";
  try {
    await navigator.clipboard.writeText(box.value);
  } catch {
    box.select(); // Frames and plain http have no clipboard.
    outcome = "Press Ctrl+C";
  }
  button.textContent = outcome;
  document.getElementById("announcer").textContent = outcome;
  setTimeout(() => button.matches("[data-copy-link]") && (button.textContent = "Copy link"), 2000);
}
