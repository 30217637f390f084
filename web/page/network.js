// Arrow keys move among the diagram's neurons, so that each layer is a single stop for Tab.
// A click on a weight in the diagram puts the caret in its box.

const MOVES = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };

export function install() {
  document.addEventListener("lab:type-weight", ({ detail: { index } }) => {
    const box = document.querySelector(`#side-overlay [data-weight="${index}"]`);
    box?.focus();
    box?.select();
  });
  document.getElementById("side-overlay").addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (!MOVES[key] || !target.matches("button.neuron")) return;
    event.preventDefault();
    event.stopPropagation();
    const [across, down] = MOVES[key];
    const columns = [...event.currentTarget.querySelectorAll(".neurons")];
    const column = columns[columns.indexOf(target.parentElement) + across];
    const row = [...target.parentElement.children].indexOf(target) + down;
    column?.children[Math.min(row, column.children.length - 1)]?.focus();
  });
}
