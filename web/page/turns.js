// The one ordered queue of commands, and the loop that trades it with Python for frames.
// Only one turn with commands is in flight at a time, so a drag's many moves merge while they wait.

// Frames of Play wait their turn to be painted, which evens them out. Python stops once it is this
// many ahead, so a hidden tab, which paints nothing, rests.
const MOST_AHEAD = 4;
const LONG_WAIT_MS = 200;
// The page sends these by itself, and they change no number.
const AUTOMATIC = ["look", "keep"];
const held = [];
// A long Step is not on screen until it ends, so its promise, and any after it, wait here.
const unresolved = [];
// The commands, each with its refusal, whose frame is not yet whole.
const undrawn = [];

let queue = [];
let exchange = null;
let draw = null;
let inFlight = []; // The commands of each turn that Python has yet to answer, oldest first.
let timer = 0;
let late = 0;
let unpainted = false;
let wantsMore = false;
// While turns are quick, a second waits behind the first, so that Python never waits for the page.
let isQuick = false;

/**
 * Queue a command. Resolves once its frame is on screen, with why it was refused or with null.
 * It replaces the command just before it if both have the same `mergeAs`.
 */
export function send(command, mergeAs) {
  return new Promise((resolve) => {
    const last = queue.at(-1);
    if (mergeAs && last?.mergeAs === mergeAs) queue.pop().resolve(null);
    queue.push({ command, mergeAs, resolve });
    if (exchange && isPress(command)) showWaiting(true);
    queueMicrotask(takeTurn);
  });
}

/** Start trading with Python. `first` goes before anything that was queued while it loaded. */
export function begin(newExchange, drawReply, first) {
  [exchange, draw, inFlight] = [newExchange, drawReply, []];
  const waiting = queue;
  queue = [];
  const sent = first.map((command) => send(command));
  queue.push(...waiting);
  return Promise.all(sent);
}

/** The commands that Python has yet to answer. */
export function unanswered() {
  return [...inFlight.flat(), ...queue].map(({ command }) => command);
}

export function halt() {
  [exchange, wantsMore, inFlight] = [null, false, []];
  held.length = 0;
  showWaiting(false);
}

function mayAsk() {
  if (!exchange || hasCommandsInFlight()) return false;
  if (queue.length) return true;
  const isFree = inFlight.length < (isQuick ? 2 : 1);
  return wantsMore && isFree && inFlight.length + held.length < MOST_AHEAD;
}

const hasCommandsInFlight = () => inFlight.some((taken) => taken.length);
const isPress = (command) => !AUTOMATIC.includes(command.do);

async function takeTurn() {
  if (!mayAsk()) return;
  clearTimeout(timer);
  const [taken, via] = [queue, exchange];
  queue = [];
  inFlight.push(taken);
  const answer = via(JSON.stringify(taken.map(({ command }) => command)));
  takeTurn();
  try {
    const given = await answer;
    // Python skips a frame that a command is waiting behind, and that one's answer comes next.
    if (!given) return void inFlight.shift();
    held.push({ reply: JSON.parse(given.text), patchPlots: given.patchPlots, taken });
  } catch (error) {
    for (const { resolve } of taken) resolve(error.message);
    if (via !== exchange) return;
    showWaiting(false);
    console.error(error);
  }
  inFlight.shift();
  const { wait = null, quick = false } = held.at(-1)?.reply ?? {};
  clearTimeout(timer);
  if (wait > 0.016) timer = setTimeout(askForMore, 1000 * wait);
  [wantsMore, isQuick] = [wait !== null && wait <= 0.016, quick];
  // Asking before drawing lets Python work on the next frame while the page paints this one.
  takeTurn();
  if (taken.length || wait === null) while (held.length) show(held.shift());
  else if (!unpainted) show(held.shift());
}

// For a frame that is slow to come, as when a very large table must be scored.
function showWaiting(isWaiting) {
  if (isWaiting === Boolean(late)) return;
  const mark = () => {
    document.getElementById("waiting").hidden = !isWaiting;
    document.getElementById("totals").ariaBusy = isWaiting;
  };
  clearTimeout(late);
  late = isWaiting ? setTimeout(mark, LONG_WAIT_MS) : 0;
  if (!isWaiting) mark();
}

function askForMore() {
  wantsMore = true;
  takeTurn();
}

function show({ reply, patchPlots, taken }) {
  patchPlots();
  undrawn.push(...taken.map((each, index) => ({ ...each, refusal: reply.refusals[index] })));
  const answered = reply.whole ? undrawn.splice(0) : [];
  reply.commands = answered.map(({ command }) => command);
  reply.refusals = answered.map(({ refusal }) => refusal);
  const isBehind = unanswered().some(isPress);
  // The wait begins anew, so that a drag which Python keeps up with is never marked.
  if (reply.commands.some(isPress)) showWaiting(false);
  showWaiting(isBehind || undrawn.length > 0);
  draw(reply, !isBehind);
  unresolved.push(...answered.map(({ resolve, refusal }) => () => resolve(refusal)));
  if (reply.whole && !reply.moving) for (const resolve of unresolved.splice(0)) resolve();
  if (unpainted) return;
  unpainted = true;
  requestAnimationFrame(() => setTimeout(showNext));
}

function showNext() {
  unpainted = false;
  if (held.length) show(held.shift());
  takeTurn();
}
