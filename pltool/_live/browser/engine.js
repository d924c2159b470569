/** The page's end of the worker that holds the engine. */
/** @import {Update} from "./types.js" */
import { unpack } from "./updates.js";

export class Engine {
  /** @type {(update: Update) => void} */
  onUpdate = () => {};
  /** @type {(share: number) => void} */
  onProgress = () => {};
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  #lease = "";

  /**
   * Calls take turns. See worker.js for their names.
   *
   * @param {string} name
   * @param {unknown} argument
   * @returns {Promise<any>}
   */
  call(name, argument) {
    const answer = this.#last.then(() => this.#ask(name, argument));
    this.#last = answer.catch(() => {});
    return answer;
  }

  /** Ends the present call's run, if it is a long one. */
  interrupt() {
    URL.revokeObjectURL(this.#lease);
  }

  /**
   * @param {string} name
   * @param {unknown} argument
   */
  #ask(name, argument) {
    this.interrupt();
    this.#lease = URL.createObjectURL(new Blob());
    return new Promise((resolve, reject) => {
      this.#worker.onerror = () => reject(new Error("Its script could not be loaded."));
      this.#worker.onmessage = ({ data }) => {
        if (data.update) this.onUpdate(unpack(data.update));
        else if (!data.done) this.onProgress(data.share);
        else if (data.failure) reject(new Error(data.failure));
        else resolve(data.answer);
      };
      this.#worker.postMessage({ name, argument, lease: this.#lease });
    });
  }
}
