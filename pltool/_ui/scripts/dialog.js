/** What Streamlit's dialog lacks: copying on plain HTTP, and Escape once the focus is lost. */

/**
 * Browsers offer `navigator.clipboard` only on HTTPS and localhost, and a class often has neither.
 *
 * @param {HTMLElement} dialog
 * @param {string} text
 */
async function copy(dialog, text) {
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);
  const box = Object.assign(document.createElement("textarea"), { value: text, readOnly: true });
  box.style.cssText = "position: fixed; top: 0; opacity: 0";
  dialog.append(box);
  box.select();
  const copied = document.execCommand("copy");
  focused?.focus();
  box.remove();
  if (copied) return;
  prompt("This browser would not copy it. Copy it from here:", text);
  throw new Error("The browser refused to copy.");
}

/**
 * Streamlit's entry point. It returns what undoes it.
 *
 * @param {{ parentElement: HTMLElement }} component
 */
export default function mount({ parentElement }) {
  const dialog = /** @type {HTMLElement} */ (parentElement.closest("[role=dialog]"));
  const lacksClipboard = !navigator.clipboard;
  if (lacksClipboard) {
    const value = { writeText: (/** @type {string} */ text) => copy(dialog, text) };
    Object.defineProperty(navigator, "clipboard", { value, configurable: true });
  }
  // A download button is disabled while it works, which leaves the focus on the page.
  /** @param {KeyboardEvent} event */
  const onKey = ({ key, target }) => {
    if (key === "Escape" && target === document.body)
      /** @type {HTMLElement | null} */ (dialog.querySelector("[aria-label=Close]"))?.click();
  };
  document.addEventListener("keydown", onKey);
  return () => {
    document.removeEventListener("keydown", onKey);
    if (lacksClipboard) Reflect.deleteProperty(navigator, "clipboard");
  };
}
