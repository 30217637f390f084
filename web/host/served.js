// The connector for a Panel server: turns travel over Bokeh's websocket.
import { Turns, hostSettings, inPieces, loadBokeh, showFigures } from "host/figures.js";
import { pullSession, sendMessage } from "lab/bokeh-private.js";

// The server soon forgets a session that nobody has joined, and later refuses its token.
const TOKEN_LIFE_MS = 10_000;
const NO_SERVER = "The server does not answer. Check that it is still running.";
const REFUSED =
  "The server refused the connection. If it is running, start it with " +
  `--allow-websocket-origin=${location.host}`;

let session = null;

export async function connect({ progress, died, plotsShown }) {
  const retrying = session !== null;
  if (session) session.close();
  session = false;
  progress(0.1, "Loading the plots");
  const [token] = await Promise.all([sessionToken(retrying), loadBokeh("static/js/bokeh.min.js")]);

  progress(0.6, "Connecting to the server");
  const url = `${location.origin.replace("http", "ws")}${location.pathname.replace(/\/+$/, "")}/ws`;
  session = await pullSession(url, token).catch(() => Promise.reject(new Error(REFUSED)));

  const doc = session.document;
  const post = (kind, text) => sendMessage(doc, kind, text);
  const turns = new Turns(doc, (request) => {
    const pieces = inPieces(request);
    for (const piece of pieces.slice(0, -1)) post("piece", piece);
    post("turn", pieces.at(-1));
  });
  doc.on_message("answer", (block) => turns.answer(block));
  doc.on_message("skipped", () => turns.skip());
  doc.on_message("failure", (message) => turns.fail(message));
  doc.on_event("connection_lost", {
    execute() {
      const message = "The connection to the server was lost.";
      died(message);
      turns.end(message);
    },
  });

  progress(0.9, "Drawing");
  await showFigures(doc);
  plotsShown();
  progress(1, "Ready");
  return turns.exchange;
}

async function sessionToken(retrying) {
  if (!retrying && performance.now() < TOKEN_LIFE_MS) return hostSettings().token;
  const response = await fetch(location.href, { cache: "no-store" }).catch(() => null);
  if (!response?.ok) throw new Error(NO_SERVER);
  return hostSettings(new DOMParser().parseFromString(await response.text(), "text/html")).token;
}
