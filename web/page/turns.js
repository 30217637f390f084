// The one ordered queue of commands, and the loop that trades it with Python for frames.
// One turn is in flight at a time, so a click can never overtake the change before it.

// Frames of Play wait their turn to be painted, which evens them out. Python stops once this many
// are waiting, so a hidden tab, which paints nothing, rests.
const MOST_HELD = 2;
const held = [];

let queue = [];
let exchange = null;
let draw = null;
let inFlight = null; // The commands of the turn that Python is taking.
let timer = 0;
let unpainted = false;
let wantsMore = false;

/**
 * Queue a command. Resolves once its frame is on screen, with why it was refused or with null.
 * It replaces the command just before it if both have the same `mergeAs`.
 */
export function send(command, mergeAs) {
  return new Promise((resolve) => {
    const last = queue.at(-1);
    if (mergeAs && last?.mergeAs === mergeAs) queue.pop().resolve(null);
    queue.push({ command, mergeAs, resolve });
    queueMicrotask(takeTurn);
  });
}

/** Start trading with Python. `first` goes before anything that was queued while it loaded. */
export function begin(newExchange, drawReply, first) {
  [exchange, draw, inFlight] = [newExchange, drawReply, null];
  const waiting = queue;
  queue = [];
  const sent = first.map((command) => send(command));
  queue.push(...waiting);
  return Promise.all(sent);
}

export function halt() {
  exchange = null;
  held.length = 0;
}

async function takeTurn() {
  if (inFlight || !exchange || !(queue.length || (wantsMore && held.length < MOST_HELD))) return;
  clearTimeout(timer);
  const [taken, via] = [queue, exchange];
  [queue, inFlight, wantsMore] = [[], taken, false];
  try {
    const { text, patchPlots } = await via(JSON.stringify(taken.map(({ command }) => command)));
    held.push({ reply: JSON.parse(text), patchPlots, taken });
  } catch (error) {
    for (const { resolve } of taken) resolve(error.message);
    if (via !== exchange) return;
    console.error(error);
  }
  inFlight = null;
  const wait = held.at(-1)?.reply.wait ?? null;
  if (wait > 0.016) timer = setTimeout(askForMore, 1000 * wait);
  else wantsMore = wait !== null;
  // Asking before drawing lets Python work on the next frame while the page paints this one.
  takeTurn();
  if (taken.length || wait === null) while (held.length) show(held.shift());
  else if (!unpainted) show(held.shift());
}

function askForMore() {
  wantsMore = true;
  takeTurn();
}

function show({ reply, patchPlots, taken }) {
  patchPlots();
  draw(reply, !queue.length && !inFlight?.length);
  taken.forEach(({ resolve }, index) => resolve(reply.refusals[index]));
  if (unpainted) return;
  unpainted = true;
  requestAnimationFrame(() => setTimeout(showNext));
}

function showNext() {
  unpainted = false;
  if (held.length) show(held.shift());
  takeTurn();
}
