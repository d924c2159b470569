// The sandbox's worker. It answers once when Python is ready, and then once for each run: with
// text, or with null if it can go on no longer.

import { startPython } from "./python.js";

const RECORDER = `
import json
from pltool._live.own_algorithm import record

lambda data, code: record(json.loads(data), code)
`;

onmessage = async ({ data: files, ports: [port] }) => {
  onmessage = null;
  // A worker of the code's own would outlast its run, and starting one can hang Firefox's thread.
  Reflect.deleteProperty(self, "Worker");
  /** @param {unknown} error */
  const fail = (error) => {
    console.warn(error);
    port.postMessage(null);
  };
  try {
    const record = (await startPython(files)).runPython(RECORDER);
    port.onmessage = ({ data: { dataJson, code } }) => {
      try {
        port.postMessage(record(dataJson, code));
      } catch (error) {
        fail(error);
      }
    };
    port.postMessage("ready");
  } catch (error) {
    fail(error);
  }
};
