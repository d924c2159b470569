// Run by node in a folder that has Pyodide's files, to run the job.py that is there too.

// @ts-expect-error: it is there only when this runs.
import { loadPyodide } from "./pyodide.mjs";

// Tracebacks would show columns only beside the source, and they are a fifth of the bytecode.
const python = await loadPyodide({ env: { PYTHONNODEBUGRANGES: "1" } });
python.mountNodeFS("/job", ".");
python.FS.chdir("/job");
try {
  python.runPython(python.FS.readFile("job.py", { encoding: "utf8" }));
} catch (error) {
  throw new Error(String(error).trim().split("\n").slice(-4).join(" "));
}
