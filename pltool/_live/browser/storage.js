/** The browser's storage. Where it is forbidden or full, what is kept lasts as long as the tab. */
import * as work from "../../_render/player/lesson/browser.js";

/** @type {Record<string, string | null>} */
const unsavedWork = {};
/** @type {Map<string, string>} */
const unsavedCode = new Map();

/**
 * @template T
 * @param {() => T} action
 */
function ifAllowed(action) {
  try {
    return { result: action() };
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    return undefined;
  }
}

/** A student's answers and settings, as JSON by name. */
export function savedWork() {
  const all = Object.entries({ ...ifAllowed(work.read)?.result, ...unsavedWork });
  return Object.fromEntries(all.filter(([, text]) => text !== null));
}

/** @param {Record<string, string | null>} changes */
export function saveWork(changes) {
  for (const [name, text] of Object.entries(changes)) {
    if (name in unsavedWork || !ifAllowed(() => work.write({ [name]: text })))
      unsavedWork[name] = text;
  }
}

/**
 * @param {string} name
 * @param {boolean} isWork Whether it is for a lesson, and so is erased with the student's answers.
 * @returns {string | null}
 */
export function savedCode(name, isWork) {
  if (isWork) return JSON.parse(savedWork()[name] ?? "null");
  return unsavedCode.get(name) ?? ifAllowed(() => localStorage[`pltool:${name}`])?.result ?? null;
}

/**
 * @param {string} name
 * @param {boolean} isWork
 * @param {string} code
 */
export function saveCode(name, isWork, code) {
  if (isWork) saveWork({ [name]: JSON.stringify(code) });
  else if (ifAllowed(() => localStorage.setItem(`pltool:${name}`, code))) unsavedCode.delete(name);
  else unsavedCode.set(name, code);
}
