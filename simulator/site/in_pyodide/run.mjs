// Runs Python scripts in Pyodide under Node. simulator.site.bundle gives the job as JSON.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const { runtime, stdlib, mounts, scripts } = JSON.parse(process.argv[2]);
globalThis.XMLHttpRequest = class {}; // Panel imports it under Pyodide, and never calls it here.

try {
  const { loadPyodide } = await import(pathToFileURL(join(runtime, "pyodide.mjs")));
  // Repeatable bytecode, without the column numbers that only underline a traceback's source.
  const env = { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1" };
  const pyodide = await loadPyodide({ stdLibURL: stdlib, env });
  for (const [point, folder] of Object.entries(mounts)) pyodide.mountNodeFS(point, folder);
  for (const script of scripts) pyodide.runPython(readFileSync(script, "utf8"));
  process.exit(0);
} catch (error) {
  console.error(error.message ?? error);
  process.exit(1);
}
