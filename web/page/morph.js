// Brings an element up to date with new HTML in place, so that focus, scrolling and a slider
// under the finger all survive.

const template = document.createElement("template");
const typedIn = new WeakSet();
document.addEventListener("input", (event) => typedIn.add(event.target), true);
document.addEventListener("change", (event) => typedIn.delete(event.target), true);

/** `settled` is false while newer input is on its way, which the controls must go on showing. */
export function morph(element, html, settled) {
  template.innerHTML = html;
  morphChildren(element, template.content);
  if (settled) settle(element);
}

/** Make controls show the values that Python last gave them. */
export function settle(element) {
  for (const control of element.querySelectorAll("[data-send]")) {
    if (control.type === "radio" || control.type === "checkbox") {
      control.checked = control.defaultChecked;
    } else if (control.type === "select-one") {
      control.value = control.querySelector("[selected]")?.value ?? control.value;
    } else if (control.value !== control.defaultValue && !isBeingEdited(control)) {
      const allSelected = control.selectionStart === 0 && control.selectionEnd > 0;
      control.value = control.defaultValue;
      if (allSelected && control === document.activeElement) control.select();
    }
  }
}

function isBeingEdited(control) {
  return control.type === "file" || (typedIn.has(control) && control === document.activeElement);
}

function morphChildren(parent, wanted) {
  let old = parent.firstChild;
  for (const next of [...wanted.childNodes]) {
    if (!old) {
      parent.append(next);
      continue;
    }
    const current = old;
    old = old.nextSibling;
    if (!isSameKind(current, next)) current.replaceWith(next);
    else if (!current.isEqualNode(next)) morphNode(current, next);
  }
  while (old) {
    const spare = old;
    old = old.nextSibling;
    spare.remove();
  }
}

// A control for something else is a new control: it must not inherit half-typed text.
function isSameKind(node, next) {
  return (
    node.nodeName === next.nodeName &&
    node.dataset?.send === next.dataset?.send &&
    node.dataset?.key === next.dataset?.key &&
    node.getAttribute?.("name") === next.getAttribute?.("name")
  );
}

function morphNode(node, next) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    node.data = next.data;
    return;
  }
  for (const { name } of [...node.attributes]) {
    const userOpened = name === "open" && node.nodeName === "DETAILS";
    if (!next.hasAttribute(name) && !userOpened) node.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  morphChildren(node, next);
}
