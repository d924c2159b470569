/** Shows a lesson's typeset words in the app, and reports a button pressed or an answer typed. */

/** @type {WeakMap<HTMLElement, string>} */
const shown = new WeakMap();

/**
 * Streamlit's entry point. The HTML is from pltool's own typesetter, which escapes a lesson's.
 *
 * @param {{
 *   parentElement: HTMLElement;
 *   data: string;
 *   setTriggerValue: (name: string, value: unknown) => void;
 * }} component
 */
export default function ({ parentElement, data, setTriggerValue }) {
  const root = /** @type {HTMLElement} */ (
    parentElement.querySelector(".pl-prose") ??
      parentElement.appendChild(document.createElement("div"))
  );
  root.className = "pl-prose";
  root.onclick = ({ target }) => {
    const choice = /** @type {Element} */ (target).closest("button")?.value;
    if (choice) setTriggerValue("choice", choice);
  };
  root.onsubmit = (event) => {
    event.preventDefault();
    setTriggerValue("choice", root.querySelector("input")?.value);
  };
  if (shown.get(root) === data) return;
  shown.set(root, data);

  const focused = /** @type {HTMLButtonElement | null} */ (root.querySelector("button:focus"));
  const typed = root.querySelector("form:focus-within")?.querySelector("input")?.value;
  root.innerHTML = data;
  for (const button of root.querySelectorAll("button")) {
    if (button.value === focused?.value) button.focus({ preventScroll: true });
  }
  if (typed !== undefined) {
    const box = root.querySelector("input");
    if (box) box.value = typed;
    (box ?? root.querySelector("p[role=status]"))?.focus({ preventScroll: true });
  }
  for (const link of root.querySelectorAll("a")) {
    if (link.origin !== location.origin) link.target = "_blank";
  }
}
