/**
 * Does something with the browser's storage, which it may forbid or have none of left.
 *
 * @template T
 * @param {() => T} action
 */
export function ifStorageAllows(action) {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    return undefined;
  }
}
