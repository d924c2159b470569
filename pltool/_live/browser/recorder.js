/** Has the sandbox run the visitor's algorithm, for the latest experiment only. */
/** @import {Trial} from "./types.js" */
import { Sandbox } from "./sandbox.js";

export class Recorder {
  /** It starts only when it is first used, since most visitors write no code. */
  sandbox = new Sandbox(document.baseURI);
  /** @type {Trial | null} */
  pending = null;
  #deliver;

  /** @param {(trial: Trial, recording: string) => void} deliver */
  constructor(deliver) {
    this.#deliver = deliver;
  }

  /** @param {Trial | null} trial Null ends the one that is running. */
  async record(trial) {
    if (trial?.code === this.pending?.code && trial?.data === this.pending?.data) return;
    this.pending = trial;
    if (!trial) return this.sandbox.stop();
    const recording = await this.sandbox
      .run(trial.data, trial.code)
      .catch(({ message }) => JSON.stringify({ error: { message, line: null } }));
    if (this.pending !== trial) return;
    this.pending = null;
    this.#deliver(trial, recording);
  }
}
