// The one ordered queue of commands, and the loop that trades it with Python for frames.
// One turn is in flight at a time, so a click can never overtake the change before it.

let queue = [];
let exchange = null;
let draw = null;
let inFlight = false;
let timer = 0;
let framesAhead = 0;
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
  [exchange, draw, inFlight] = [newExchange, drawReply, false];
  const waiting = queue;
  queue = [];
  const sent = first.map((command) => send(command));
  queue.push(...waiting);
  return Promise.all(sent);
}

export function halt() {
  exchange = null;
}

async function takeTurn() {
  if (inFlight || !exchange || !(queue.length || wantsMore)) return;
  clearTimeout(timer);
  const [taken, via] = [queue, exchange];
  [queue, inFlight, wantsMore] = [[], true, false];
  let reply;
  try {
    reply = JSON.parse(await via(JSON.stringify(taken.map(({ command }) => command))));
  } catch (error) {
    for (const { resolve } of taken) resolve(error.message);
    if (via === exchange) {
      inFlight = false;
      console.error(error);
      takeTurn();
    }
    return;
  }
  inFlight = false;
  const settled = !queue.length;
  // Asking before drawing lets Python work on the next frame while the page paints this one.
  if (settled) askAgain(reply.wait);
  else takeTurn();
  draw(reply, settled);
  taken.forEach(({ resolve }, index) => resolve(reply.refusals[index]));
}

// Paced by painting: Python is never more than a frame ahead, and a hidden tab rests.
function askAgain(wait) {
  if (wait === null) return;
  const ask = () => {
    wantsMore = true;
    takeTurn();
  };
  if (wait > 0.016) {
    timer = setTimeout(() => requestAnimationFrame(ask), 1000 * wait - 8);
    return;
  }
  const askNow = framesAhead++ === 0;
  requestAnimationFrame(() => {
    framesAhead--;
    if (!askNow) ask();
  });
  if (askNow) ask();
}
