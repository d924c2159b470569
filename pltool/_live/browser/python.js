// Starts the site's Python in a module worker. The sandbox gets this file as text, so it imports
// nothing.

/**
 * @typedef {"interpreter" | "scripts" | "standard" | "libraries" | "pltool"} Part
 *
 * @typedef {Record<Part, ArrayBuffer>} RuntimeFiles The libraries are compressed with Zstandard,
 *   and the rest with gzip.
 */

/**
 * The members of Pyodide's interface that the site uses.
 *
 * @typedef {object} Python
 * @property {(code: string, options?: object) => any} runPython
 * @property {(code: string, options?: object) => Promise<any>} runPythonAsync
 * @property {(name: string) => any} pyimport
 * @property {(value: unknown) => any} toPy
 * @property {any} globals
 * @property {any} FS
 */

/** Pyodide asks for its files under this address, which no browser could fetch. */
const NOWHERE = "pltool:/runtime/";
/** Pyodide wants a zipped standard library. Ours is in plain files, which import faster. */
const EMPTY_ZIP = Uint8Array.of(0x50, 0x4b, 5, 6, ...new Uint8Array(18));
const DECOMPRESS_LIBRARIES = `
from compression import zstd
from pathlib import Path

libraries = Path("/tmp/libraries")
libraries.write_bytes(zstd.decompress(libraries.read_bytes()))
`;

/**
 * @param {string | URL} base The site's root, which ends in a slash.
 * @returns {Promise<RuntimeFiles>}
 */
export async function download(base) {
  const folder = new URL("runtime/", base);
  // The manifest is the one file whose name does not change with its content.
  const names = await (await fetched(new URL("manifest.json", folder), "no-cache")).json();
  const parts = Object.entries(names).map(async ([part, name]) => {
    const response = await fetched(new URL(name, folder), "default");
    return [part, await response.arrayBuffer()];
  });
  return Object.fromEntries(await Promise.all(parts));
}

/**
 * Makes no request, and leaves `files` as they are.
 *
 * @param {RuntimeFiles} files
 * @returns {Promise<Python>}
 */
export async function startPython(files) {
  const [interpreter, scripts, standard, pltool] = await Promise.all(
    [files.interpreter, files.scripts, files.standard, files.pltool].map(decompressed),
  );
  const python = await startPyodide(interpreter, scripts, standard);
  install(pltool, python.FS);
  python.FS.writeFile("/tmp/libraries", new Uint8Array(files.libraries));
  python.runPython(DECOMPRESS_LIBRARIES);
  install(python.FS.readFile("/tmp/libraries").buffer, python.FS);
  python.FS.unlink("/tmp/libraries");
  python.runPython("import importlib; importlib.invalidate_caches()");
  return python;
}

/**
 * @param {ArrayBuffer} interpreter
 * @param {ArrayBuffer} scripts
 * @param {ArrayBuffer} standard The standard library.
 * @returns {Promise<Python>}
 */
async function startPyodide(interpreter, scripts, standard) {
  // Pyodide would wait for ever on an interpreter that the browser cannot compile.
  if (!WebAssembly.validate(interpreter)) {
    throw new Error("This browser cannot run Python. Try a newer one.");
  }
  const sources = unpacked(scripts);
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    ["pyodide.mjs", "pyodide.asm.mjs"].map((name) => imported(sources[name])),
  );
  // Pyodide takes these two only by fetching them.
  /** @type {Record<string, Response>} */
  const answers = {
    [`${NOWHERE}pyodide.asm.wasm`]: new Response(interpreter, {
      headers: { "Content-Type": "application/wasm" },
    }),
    [`${NOWHERE}python_stdlib.zip`]: new Response(EMPTY_ZIP),
  };
  const { fetch } = globalThis;
  globalThis.fetch = async (url, options) => answers[String(url)] ?? fetch(url, options);
  try {
    return await loadPyodide({
      indexURL: NOWHERE,
      createPyodideModule,
      env: { PYTHONPATH: "/lib/python3.14" },
      lockFileContents: new TextDecoder().decode(sources["pyodide-lock.json"]),
      fsInit: (/** @type {any} */ system) => install(standard, system),
    });
  } finally {
    globalThis.fetch = fetch;
  }
}

/**
 * @param {URL} url
 * @param {RequestCache} cache
 */
export async function fetched(url, cache) {
  const response = await fetch(url, { cache });
  if (!response.ok) throw new Error(`${url} could not be loaded (${response.status}).`);
  return response;
}

/** @param {ArrayBuffer} bytes */
async function decompressed(bytes) {
  const [first, second] = new Uint8Array(bytes);
  // A host that calls the gzip an encoding has had the browser undo it already.
  if (first !== 0x1f || second !== 0x8b) return bytes.slice(0);
  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).arrayBuffer();
}

/**
 * @param {ArrayBuffer} archive A line of JSON with each file's path and size, then their contents.
 * @returns {Record<string, Uint8Array<ArrayBuffer>>}
 */
function unpacked(archive) {
  const bytes = new Uint8Array(archive);
  let end = bytes.indexOf(10) + 1;
  /** @type {[string, number][]} */
  const index = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  return Object.fromEntries(
    index.map(([path, size]) => [path, bytes.subarray(end, (end += size))]),
  );
}

/**
 * @param {ArrayBuffer} archive
 * @param {any} system Emscripten's file system.
 */
function install(archive, system) {
  const files = Object.entries(unpacked(archive));
  const folders = new Set(files.map(([path]) => path.slice(0, path.lastIndexOf("/"))));
  for (const folder of folders) system.mkdirTree(folder);
  for (const [path, content] of files) system.writeFile(path, content, { canOwn: true });
}

/** @param {Uint8Array<ArrayBuffer>} source */
async function imported(source) {
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  try {
    return await import(url);
  } finally {
    URL.revokeObjectURL(url);
  }
}
