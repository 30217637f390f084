// A modal dialog shuts out the rest of the page, so messages are moved into whichever is open.

export function install() {
  const toasts = /** @type {HTMLElement} */ (document.getElementById("toasts"));
  const follow = () => {
    const home = document.querySelector("dialog[open]") ?? document.querySelector("main");
    if (toasts.parentElement !== home) home?.append(toasts);
  };
  const observer = new MutationObserver(follow);
  for (const dialog of document.querySelectorAll("dialog")) {
    observer.observe(dialog, { attributeFilter: ["open"] });
  }
}
