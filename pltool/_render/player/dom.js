/** Building elements. */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} [attributes]
 * @param {(Node | string)[]} [children]
 */
export function element(tag, attributes = {}, children = []) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const ICONS = {
  play: "M7 4.5v15l13-7.5z",
  pause: "M6 5h4v14H6zm8 0h4v14h-4z",
  back: "M7 6h2v12H7zm11 0v12l-8.5-6z",
  forward: "M15 6h2v12h-2zM6 6v12l8.5-6z",
  up: "M12 7l6.5 6.5-1.5 1.5-5-5-5 5-1.5-1.5z",
  expand: "M4 4h6v2H6v4H4zm10 0h6v6h-2V6h-4zM4 14h2v4h4v2H4zm14 0h2v6h-6v-2h4z",
  record: "M3 7h12v10H3zm13 4l5-3.5v9L16 13z",
  save: "M11 4h2v8l3-3 1.4 1.4L12 15.8l-5.4-5.4L8 9l3 3zM5 18h14v2H5z",
  plus: "M11 5h2v6h6v2h-6v6h-2v-6H5v-2h6z",
  minus: "M5 11h14v2H5z",
  reset: "M12 5l8 7h-2.5v7h-4v-5h-3v5h-4v-7H4z",
};

/**
 * @param {HTMLElement} button
 * @param {keyof ICONS} icon
 * @param {string} label
 */
export function setIcon(button, icon, label) {
  button.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[icon]}"/></svg>`;
  button.setAttribute("aria-label", label);
  button.title = label;
}

/**
 * @param {keyof ICONS} icon
 * @param {string} label
 * @param {() => void} action
 */
export function iconButton(icon, label, action) {
  const button = element("button", { type: "button", class: "pl-icon" });
  setIcon(button, icon, label);
  button.dataset.icon = icon;
  button.onclick = action;
  return button;
}

/**
 * @param {string} label
 * @param {() => void} action
 */
export function textButton(label, action) {
  const button = element("button", { type: "button" }, [label]);
  button.onclick = action;
  return button;
}
