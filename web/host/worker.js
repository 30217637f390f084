// Downloads and starts Python, then answers the page's turns.

const SITE_PACKAGES = "/lib/python3.14/site-packages";
// The shares of the progress bar that bytes and stages fill.
const DOWNLOADS = 0.6;
const STAGES = 0.4;

// The plots' libraries load once the student has left Python alone for this long.
const QUIET_MS = 250;
const LATER = ["bokeh", "plots"];
const NO_COMMANDS = "[]";

const download = fetch.bind(self);
let host, answer, bridge;
let inOrder = Promise.resolve();
let commandsWaiting = 0;
let lastCommand = Infinity;

self.onmessage = ({ data }) => {
  if (data.kind === "turn" && data.request !== NO_COMMANDS) commandsWaiting++;
  // With a bridge to a student's code (web/code/bridge.js), a turn may wait, and so must the next.
  inOrder = inOrder.then(() => hear(data)).catch(die);
};

function hear(data) {
  if (data.kind === "turn") return takeTurn(data.request);
  if (data.kind === "bridge") return import(data.url).then((found) => (bridge = found).connect(data.port));
  if (data.kind === "plots shown") return host.use_plots();
  start(data).catch(die);
}

// The browser frees this lock however the worker ends, and never while Python is only busy.
// Where there are no locks, as over plain http, the worker can at least tell of its own closing.
const lock = `perceptron-lab:python:${Math.random()}`;
navigator.locks?.request(lock, () => new Promise(() => postMessage({ kind: "alive", lock }))).catch(() => {});
self.close = () => die("its worker closed.");

function die(error) {
  const cause = `${error.message ?? error}`.trim().split("\n").at(-1);
  const message = error.path ? cause : `Python stopped: ${cause}`;
  postMessage({ kind: "died", message, path: error.path });
}

async function takeTurn(request) {
  if (request === NO_COMMANDS) {
    // The page asks for frames ahead of time, and a press that came since must not wait for one.
    await new Promise((resolve) => setTimeout(resolve));
    if (commandsWaiting) return postMessage({ kind: "skipped" });
  } else commandsWaiting--;
  try {
    const block = copied(bridge ? await bridge.turn(answer, request) : answer(request));
    if (request !== NO_COMMANDS) lastCommand = performance.now();
    postMessage({ kind: "answer", block }, [block]);
  } catch (error) {
    if (error.name === "PythonError") postMessage({ kind: "failure", message: error.message });
    else die(error);
  }
}

/** Python's bytes as an ArrayBuffer. */
function copied(bytes) {
  const view = bytes.getBuffer();
  const { buffer } = view.data.slice();
  view.release();
  bytes.destroy();
  return buffer;
}

async function start({ release, base, failed, avoidsWasmGc }) {
  if (avoidsWasmGc) refuseWasmGc();
  const first = Object.keys(release.files).filter((name) => !LATER.includes(name));
  const progress = new Progress(first.map((name) => release.files[name]));
  const files = {};
  const begin = (name, progress) => {
    const { path } = release.files[name];
    // The browser may have cached a bad copy of a file that failed before.
    const cache = failed.has(path) ? "reload" : "default";
    files[name] = fetchFile(path, new Request(new URL(path, base), { cache }), progress);
    files[name].catch(die);
  };
  for (const name of first) begin(name, progress);
  Promise.all(Object.values(files)).then(() => LATER.forEach((name) => begin(name)), () => {});

  self.pyodide = await startPython(files); // Also for the browser's console, tests and benchmarks.
  // Importing makes millions of objects and no garbage worth looking for.
  pyodide.runPython("import gc; gc.disable()");
  progress.stage(0.5, "Loading NumPy");
  unpack(await files.packages);
  pyodide.runPython("import numpy");
  progress.stage(0.75, "Starting the simulator");
  unpack(await files.app);
  pyodide.pyimport("simulator.ui.hosts.dataclass_code").load();
  const finder = pyodide.pyimport("simulator.ui.hosts.first_use").FirstUse;
  const install = (name) => installExtra(release.packages[name], base);
  pyodide.pyimport("sys").meta_path.insert(0, finder(Object.keys(release.packages), install));
  host = pyodide.pyimport("simulator.ui.hosts.worker").Host();
  answer = host.answer;
  pyodide.runPython("gc.freeze(); gc.enable()");
  progress.stage(0.95, "Drawing");
  postMessage({ kind: "ready" });
  await loadPlots(files);
}

async function loadPlots(files) {
  const quiet = async () => {
    do await new Promise((resolve) => setTimeout(resolve, 5));
    while (performance.now() < lastCommand + QUIET_MS);
  };
  const [archive, source] = [await files.plots, new TextDecoder().decode(await files.bokeh)];
  await quiet();
  postMessage({ kind: "bokeh", source });
  unpack(archive);
  pyodide.runPython("import importlib; importlib.invalidate_caches(); gc.disable()");
  for (const document of host.load_plots()) {
    if (document) postMessage({ kind: "plots", document });
    else await quiet();
  }
  pyodide.runPython("gc.freeze(); gc.enable()");
}

/** Python waits in the middle of an import, so this cannot be asynchronous. Gives why it failed. */
function installExtra(path, base) {
  let why = "no connection";
  try {
    const request = new XMLHttpRequest();
    request.open("GET", new URL(path, base), false);
    request.responseType = "arraybuffer";
    request.send();
    why = request.status === 200 ? "it arrived cut short or damaged" : refusal(request.status);
    unpack(decompressed("gzip", request.response));
  } catch {
    return `Could not download ${path}: ${why}.`;
  }
  postMessage({ kind: "extra", path });
  return "";
}

function refusal(status) {
  return `the server answered ${status}${status === 404 ? ". After an update, reload the page" : ""}`;
}

function decompressed(format, buffer) {
  const code = `lambda name, data: __import__("importlib").import_module(name).decompress(data.to_bytes())`;
  return copied(pyodide.runPython(code)(format, buffer));
}

async function startPython(files) {
  // Pyodide fetches these two itself, and would wait for ever if one failed: hand it our copies.
  const copies = { "pyodide.asm.wasm": files.wasm, "python_stdlib.zip": files.stdlib };
  self.fetch = async (url) =>
    new Response(await copies[`${url}`.split("/").at(-1)], {
      headers: { "Content-Type": "application/wasm" },
    });
  const [lock] = await Promise.all([files.lock, run(files.loader), run(files.runtime), ...Object.values(copies)]);
  // It also only warns when the browser cannot run its WebAssembly.
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = (...parts) =>
    instantiate(...parts).catch((error) => {
      die(new Error(`this browser cannot run its WebAssembly; try a newer one (${error.message})`));
      throw error;
    });
  return loadPyodide({
    indexURL: new URL(".", location).href,
    createPyodideModule,
    lockFileContents: new TextDecoder().decode(lock),
  });
}

/** Files are stored gzipped, so the download is small whether or not the server compresses. */
async function fetchFile(path, request, progress) {
  const fail = (why) => {
    throw Object.assign(new Error(`Could not download ${path}: ${why}.`), { path });
  };
  const response = await download(request).catch(() => fail("no connection"));
  if (!response.ok) fail(refusal(response.status));
  const counter = new TransformStream({
    transform(chunk, output) {
      progress?.received(chunk.length);
      output.enqueue(chunk);
    },
  });
  const bytes = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return new Response(bytes).arrayBuffer().catch(() => fail("it arrived cut short or damaged"));
}

// A same-origin content policy allows a script no `blob:` address.
async function run(file) {
  new Function(new TextDecoder().decode(await file))();
}

/** Pyodide tries two small modules of wasm-gc, and does without each if it will not compile. */
function refuseWasmGc() {
  const refuse = () => {
    throw new WebAssembly.CompileError("wasm-gc is not safe here");
  };
  WebAssembly.compile = async () => refuse(); // It compiles nothing else this way.
  WebAssembly.Module = new Proxy(WebAssembly.Module, {
    construct: (Module, [bytes]) =>
      new TextDecoder().decode(bytes).includes("trampoline_call") ? refuse() : new Module(bytes),
  });
}

/** Reads what simulator.site.archives.pack writes. The files keep the archive's memory. */
function unpack(compressed) {
  const [{ FS }, archive] = [pyodide, decompressed("compression.zstd", compressed)];
  let end = 4 + new DataView(archive).getUint32(0, true);
  const folders = JSON.parse(new TextDecoder().decode(new Uint8Array(archive, 4, end - 4)));
  for (const [folder, sizes] of folders) {
    const path = `${SITE_PACKAGES}/${folder}`;
    FS.mkdirTree(path);
    for (const [name, size] of sizes) {
      FS.writeFile(`${path}/${name}`, new Uint8Array(archive, end, size), { canOwn: true });
      end += size;
    }
  }
}

class Progress {
  #bytes = 0;
  #stages = 0;
  #shown = "";

  constructor(files) {
    this.total = files.reduce((sum, file) => sum + file.size, 0);
  }

  received(bytes) {
    this.#bytes += bytes;
    const [done, total] = [this.#bytes, this.total].map((count) => (count / 1e6).toFixed(1));
    const downloading = this.#bytes < this.total;
    this.#show(downloading ? `Downloading Python: ${done} of ${total} MB` : "Starting Python");
  }

  stage(share, text) {
    this.#stages = share;
    this.#show(text);
  }

  #show(text) {
    if (text === this.#shown) return;
    this.#shown = text;
    const fraction = (DOWNLOADS * this.#bytes) / this.total + STAGES * this.#stages;
    postMessage({ kind: "progress", fraction, text });
  }
}
