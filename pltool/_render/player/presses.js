/** Keeping the second half of a double click from whatever the first half brought under it. */

const DOUBLE_CLICK_MS = 500;
const REACH = { mouse: 5, finger: 24 };

/** @type {Set<string>} */
const guarded = new Set();
/** @type {Set<string>} */
const single = new Set();
/** @type {{ click: PointerEvent; control: Element | null; text?: string } | null} */
let first = null;
let ignoring = false;

/**
 * After a click on one of these, a second click counts only if the same control is still there.
 *
 * @param {string} selector
 */
export function guardDoubleClicks(selector) {
  guarded.add(selector);
}

/**
 * For controls that look the same after a click and then do something else, as Next does.
 *
 * @param {string} selector
 */
export function countDoubleClicksOnce(selector) {
  guarded.add(selector);
  single.add(selector);
}

/**
 * For a control that is only painted, and that this press has removed.
 *
 * @param {PointerEvent} click
 */
export function ignoreSecondClick(click) {
  first = { click, control: null };
}

/** @param {PointerEvent} press */
function isStrayClick(press) {
  if (!first) return false;
  const { click, control, text } = first;
  const away = Math.hypot(press.clientX - click.clientX, press.clientY - click.clientY);
  const near = away <= REACH[press.pointerType === "mouse" ? "mouse" : "finger"];
  const same =
    control?.contains(/** @type {Node} */ (press.target)) && control.textContent === text;
  return near && press.timeStamp - click.timeStamp < DOUBLE_CLICK_MS && !same;
}

/** @param {Event} event */
function filter(event) {
  const pointer = /** @type {PointerEvent} */ (event);
  if (event.type === "pointerdown") ignoring = isStrayClick(pointer);
  // A click without a count comes from a key or a script.
  if (event.type === "click" && pointer.detail === 0) return;
  const target = /** @type {Element} */ (event.target);
  if (ignoring || (pointer.detail === 2 && [...single].some((each) => target.closest(each)))) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (event.type === "pointerup" && guarded.size) {
    const control = target.closest([...guarded].join());
    first = control && { click: pointer, control, text: control.textContent ?? "" };
  }
}

for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "dblclick"])
  addEventListener(type, filter, true);
