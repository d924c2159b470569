/** Runs `pltool/_live/session.py`. It answers one call at a time. */
import { download, startPython } from "./python.js";
import { fetchCompressed } from "./updates.js";

/** @type {any} */
let session;
/** The address of an empty blob, which the page revokes to stop the present call. */
let lease = "";

/** @param {string | URL} address Python cannot wait for a promise in the middle of a call. */
function readNow(address) {
  const request = new XMLHttpRequest();
  request.open("GET", address, false);
  request.responseType = "arraybuffer";
  request.send();
  if (request.status !== 200)
    throw new Error(`${address} could not be loaded (${request.status}).`);
  return new Uint8Array(request.response);
}

/**
 * A static host allows no shared memory, and a busy worker takes no messages. It can read a blob.
 *
 * @param {number} share
 */
function isWanted(share) {
  postMessage({ share });
  try {
    readNow(lease);
    return true;
  } catch {
    return false;
  }
}

/** @param {any} bytes Python's, which are copied out of its memory. */
function bufferOf(bytes) {
  return bytes?.toJs().buffer ?? null;
}

/** @type {Record<string, (argument: any) => unknown>} */
const calls = {
  async start({ root, course }) {
    const lessons = fetchCompressed(new URL(course, root));
    const python = await startPython(await download(root));
    const packed = python.toPy(new Uint8Array(await lessons));
    const post = (/** @type {any} */ bytes) => postMessage({ update: bufferOf(bytes) });
    const { unpack } = python.pyimport("pltool._live.course");
    const read = (/** @type {string} */ address) => python.toPy(readNow(new URL(address, root)));
    const { Session } = python.pyimport("pltool._live.session");
    session = Session(unpack(packed), root, post, isWanted, read);
  },
  handle: (events) => session.handle(JSON.stringify(events)),
  download: (name) => session.download(name),
  preview(asked) {
    const scene = session.preview(JSON.stringify(asked));
    const copy = bufferOf(scene);
    scene?.destroy();
    return copy;
  },
};

onmessage = async ({ data }) => {
  lease = data.lease;
  try {
    postMessage({ done: true, answer: await calls[data.name](data.argument) });
  } catch (error) {
    postMessage({ done: true, failure: String(error) });
  }
};
