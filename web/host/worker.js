// Downloads and starts Python, then answers the page's turns.

const SITE_PACKAGES = "/lib/python3.14/site-packages";
// The shares of the progress bar that bytes and stages fill.
const DOWNLOADS = 0.6;
const STAGES = 0.4;

const download = fetch.bind(self);
let answer;

self.onmessage = ({ data }) => {
  if (data.kind === "turn") takeTurn(data.request);
  else start(data).catch(die);
};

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

function takeTurn(request) {
  try {
    const bytes = answer(request);
    const view = bytes.getBuffer();
    const block = view.data.slice().buffer;
    view.release();
    bytes.destroy();
    postMessage({ kind: "answer", block }, [block]);
  } catch (error) {
    if (error.name === "PythonError") postMessage({ kind: "failure", message: error.message });
    else die(error);
  }
}

async function start({ release, base, failed }) {
  const progress = new Progress(release.files);
  const files = {};
  for (const [name, file] of Object.entries(release.files)) {
    // The browser may have cached a bad copy of a file that failed before.
    const cache = failed.has(file.path) ? "reload" : "default";
    files[name] = fetchFile(file.path, new Request(new URL(file.path, base), { cache }), progress);
    files[name].catch(die);
  }
  scriptUrl(files.bokeh).then((url) => postMessage({ kind: "bokeh", url }), die);

  const pyodide = await startPython(files);
  self.pyodide = pyodide; // For the browser's console, tests and benchmarks.
  progress.stage(0.3, "Unpacking NumPy and Panel");
  unpack(pyodide.FS, await files.packages);
  unpack(pyodide.FS, await files.app);

  // Importing makes millions of objects and no garbage worth looking for.
  if (!release.plain) pyodide.runPython("import gc; gc.disable()");
  for (const [share, text, module] of [
    [0.35, "Loading NumPy", "numpy"],
    [0.5, "Loading Bokeh", "bokeh.models"],
    [0.7, "Loading Panel", "panel.viewable"],
    [0.85, "Starting the simulator", "simulator.ui.hosts.worker"],
  ]) {
    progress.stage(share, text);
    pyodide.runPython(`import ${module}`);
  }
  const document = pyodide.runPython("host = simulator.ui.hosts.worker.Host(); host.describe()");
  answer = pyodide.runPython("import gc; gc.freeze(); gc.enable(); host.answer");
  progress.stage(0.95, "Drawing");
  postMessage({ kind: "ready", document });
}

async function startPython(files) {
  // Pyodide fetches these two itself, and would wait for ever if one failed: hand it our copies.
  const copies = { "pyodide.asm.wasm": files.wasm, "python_stdlib.zip": files.stdlib };
  self.fetch = async (url) =>
    new Response(await copies[`${url}`.split("/").at(-1)], {
      headers: { "Content-Type": "application/wasm" },
    });
  const [loader, runtime, lock] = await Promise.all([
    import(await scriptUrl(files.loader)),
    import(await scriptUrl(files.runtime)),
    files.lock,
    ...Object.values(copies),
  ]);
  // It also only warns when the browser cannot run its WebAssembly.
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = (...parts) =>
    instantiate(...parts).catch((error) => {
      die(new Error(`this browser cannot run its WebAssembly; try a newer one (${error.message})`));
      throw error;
    });
  return loader.loadPyodide({
    indexURL: new URL(".", location).href,
    createPyodideModule: runtime.default,
    lockFileContents: new TextDecoder().decode(lock),
  });
}

/** Files are stored gzipped, so the download is small whether or not the server compresses. */
async function fetchFile(path, request, progress) {
  const fail = (why) => {
    throw Object.assign(new Error(`Could not download ${path}: ${why}.`), { path });
  };
  const response = await download(request).catch(() => fail("no connection"));
  if (response.status === 404) fail("the server answered 404. After an update, reload the page");
  if (!response.ok) fail(`the server answered ${response.status}`);
  const counter = new TransformStream({
    transform(chunk, output) {
      progress.received(chunk.length);
      output.enqueue(chunk);
    },
  });
  const bytes = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return new Response(bytes).arrayBuffer().catch(() => fail("it arrived cut short or damaged"));
}

async function scriptUrl(file) {
  return URL.createObjectURL(new Blob([await file], { type: "text/javascript" }));
}

/** Reads what simulator.site.archives.pack writes. The files keep the archive's memory. */
function unpack(FS, archive) {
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
    this.total = Object.values(files).reduce((sum, file) => sum + file.size, 0);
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
