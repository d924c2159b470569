// Runs a student's code in a second Python, which the browser cuts off from the page, its storage
// and the network. The frame has no origin, and its worker inherits a policy with no network source.

import { download, fetched } from "./python.js";

const POLICY = [
  "default-src 'none'",
  "script-src 'unsafe-inline' 'unsafe-eval' blob: data:",
  "worker-src data:",
].join("; ");

// The code runs in the worker and cannot reach this document, so it cannot navigate the frame.
const FRAME = `<!doctype html>
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<script>
  onmessage = ({ source, data: { script, files }, ports: [port, failures] }) => {
    if (source !== parent) return;
    onmessage = null;
    self.worker = new Worker(script, { type: "module" });
    worker.onerror = () => failures.postMessage(null);
    worker.postMessage(files, [port]);
  };
</script>`;

/** How long a replaced run may go on. Waiting for it is quicker than starting Python again. */
const PATIENCE_MS = 3000;
const CRASH = JSON.stringify({
  error: {
    message: "Python crashed. Look for a recursion that never ends, or a very large array.",
    line: null,
  },
});

export class Sandbox {
  #base;
  /** @type {Promise<Parts> | undefined} */
  #parts;
  /** @type {Frame | undefined} */
  #frame;
  /** @type {AbortController | undefined} */
  #pending;

  /** @param {string | URL} base The site's root, which ends in a slash. */
  constructor(base) {
    this.#base = base;
  }

  /** Starts Python, so that the first run need not wait. If that fails, `run` tries again. */
  warmUp() {
    return this.#started().then(
      () => {},
      () => {},
    );
  }

  /**
   * A newer run replaces a pending one, which is rejected as by `stop`.
   *
   * @param {string} dataJson The experiment.
   * @param {string} code
   * @returns {Promise<string>} The recording, which is not to be trusted.
   */
  run(dataJson, code) {
    this.#pending?.abort();
    const { signal } = (this.#pending = new AbortController());
    return new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
      this.#record(dataJson, code, signal).then(resolve, reject);
    });
  }

  /** Rejects a pending run with an AbortError, and ends its code. */
  stop() {
    this.#pending?.abort();
    if (this.#frame?.running) this.#restart();
  }

  /**
   * @param {string} dataJson
   * @param {string} code
   * @param {AbortSignal} signal
   * @returns {Promise<string>}
   */
  async #record(dataJson, code, signal) {
    const replaced = this.#frame?.running;
    if (replaced) {
      const patience = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
      await Promise.race([replaced, patience]);
      signal.throwIfAborted();
      if (this.#frame?.running) this.#restart();
    }
    const frame = await this.#started();
    signal.throwIfAborted();
    const { isFresh } = frame;
    const recording = await frame.record(dataJson, code);
    signal.throwIfAborted();
    if (recording !== null) return recording;
    this.#restart();
    // Earlier code may have been the cause.
    return isFresh ? CRASH : this.#record(dataJson, code, signal);
  }

  #restart() {
    this.#frame?.end();
    this.warmUp();
  }

  async #started() {
    try {
      const parts = await (this.#parts ??= fetchParts(this.#base));
      if (!this.#frame || this.#frame.hasEnded) this.#frame = new Frame(parts);
    } catch (error) {
      this.#parts = undefined;
      throw error;
    }
    const frame = this.#frame;
    if ((await frame.ready) === null) {
      throw new Error("This browser could not start Python in a sandbox.");
    }
    return frame;
  }
}

/** One frame with its worker. Each answer is text, or null if the worker failed or was ended. */
class Frame {
  isFresh = true;
  hasEnded = false;
  /** @type {Promise<string | null> | undefined} */
  running;
  #element = document.createElement("iframe");
  #channel = new MessageChannel();
  #failures = new MessageChannel();
  /** @type {(answer: string | null) => void} */
  #settle = () => {};

  /** @param {Parts} parts */
  constructor(parts) {
    this.ready = this.#answer();
    this.#channel.port1.onmessage = ({ data }) =>
      typeof data === "string" ? this.#settle(data) : this.end();
    this.#failures.port1.onmessage = () => this.end();
    const element = this.#element;
    element.sandbox.add("allow-scripts");
    element.hidden = true;
    element.srcdoc = FRAME;
    const ports = [this.#channel.port2, this.#failures.port2];
    element.onload = () => element.contentWindow?.postMessage(parts, "*", ports);
    // Beside the body, which a page may replace.
    document.documentElement.append(element);
  }

  /**
   * @param {string} dataJson
   * @param {string} code
   */
  record(dataJson, code) {
    this.isFresh = false;
    this.#channel.port1.postMessage({ dataJson, code });
    return (this.running = this.#answer());
  }

  /** The browser ends a worker with its frame, even in an endless loop. */
  end() {
    this.hasEnded = true;
    this.#element.remove();
    this.#channel.port1.close();
    this.#failures.port1.close();
    this.#settle(null);
  }

  /** @returns {Promise<string | null>} */
  #answer() {
    return new Promise((resolve) => {
      this.#settle = (answer) => {
        this.running = undefined;
        resolve(answer);
      };
    });
  }
}

/**
 * All that the frame needs, since it can fetch nothing.
 *
 * @typedef {{ script: string; files: import("./python.js").RuntimeFiles }} Parts
 */

/**
 * @param {string | URL} base
 * @returns {Promise<Parts>}
 */
async function fetchParts(base) {
  const [files, python, worker] = await Promise.all([
    download(base),
    sourceOf("python.js"),
    sourceOf("sandbox_worker.js"),
  ]);
  return { files, script: dataUrl(worker.replace("./python.js", () => dataUrl(python))) };
}

/** @param {string} name */
async function sourceOf(name) {
  return (await fetched(new URL(name, import.meta.url), "default")).text();
}

/** @param {string} source */
function dataUrl(source) {
  return `data:text/javascript;charset=utf-8,${encodeURIComponent(source)}`;
}
