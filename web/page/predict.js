// Each press replaces the working, so the focus is moved to where it is needed next.

export function install() {
  document.addEventListener("lab:predict", () => {
    document.querySelector("form.prediction input, [data-onward]")?.focus();
  });
}
