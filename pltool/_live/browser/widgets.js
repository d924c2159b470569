/** The controls of `pltool/_pages/elements.py`. A choice is reported by its label. */
/** @import {Described, View, ViewMaker} from "./types.js" */
import { element } from "../../_render/player/dom.js";
import mountGrid from "../../_ui/scripts/grid.js";
import { Label } from "./labels.js";

/**
 * @param {HTMLElement} control
 * @param {(described: Described) => void} show
 * @param {Node[]} [beside] What stands at the end of its title's line.
 * @returns {View}
 */
function labelled(control, show, beside = []) {
  const label = new Label(control);
  label.root.append(...beside);
  return {
    root: element("div", { class: "widget" }, [label.root, control]),
    show(described) {
      label.show(described);
      show(described);
    },
  };
}

/** @type {ViewMaker} */
function Slider(key, site) {
  const [input, reading] = [
    element("input", { type: "range" }),
    element("span", { class: "reading" }),
  ];
  let [labels, title, held] = [/** @type {string[]} */ ([]), "", false];
  const read = () => (input.ariaValueText = reading.textContent = labels[input.valueAsNumber]);
  input.oninput = () => {
    held = true;
    const label = read();
    site.previews?.request({ slider: key, title, label });
  };
  input.onchange = () => {
    held = false;
    site.report(key, read());
  };
  // A slider that is let go where it began reports no change.
  input.onpointerup = input.onblur = () => (held = false);
  const show = (/** @type {Described} */ described) => {
    if (held) return;
    [labels, title] = [described.options, described.title];
    input.max = String(labels.length - 1);
    input.valueAsNumber = labels.indexOf(described.value);
    read();
  };
  return labelled(input, show, [reading]);
}

/** @type {ViewMaker} */
function Menu(key, site) {
  const select = element("select");
  let shown = "";
  select.onchange = () => site.report(key, select.value);
  return labelled(select, ({ options, value, placeholder }) => {
    if (shown !== (shown = JSON.stringify([options, placeholder]))) {
      const unset = element("option", { value: "", hidden: "", disabled: "" }, [placeholder ?? ""]);
      const choices = options.map((/** @type {string} */ text) => new Option(text, text));
      select.replaceChildren(unset, ...choices);
    }
    select.value = value ?? "";
  });
}

/**
 * @param {"radio" | "checkbox"} type
 * @returns {ViewMaker}
 */
const options = (type) => (key, site) => {
  const group = element("div", { class: type, role: type === "radio" ? "radiogroup" : "group" });
  const boxes = () => [...group.querySelectorAll("input")];
  let shown = "";
  group.onchange = () => {
    const chosen = boxes().flatMap((box) => (box.checked ? [box.value] : []));
    site.report(key, type === "radio" ? chosen[0] : chosen);
  };
  return labelled(group, ({ options, value, most, disabled }) => {
    const option = (/** @type {string} */ text) =>
      element("label", {}, [element("input", { type, name: key, value: text }), text]);
    if (shown !== (shown = JSON.stringify(options))) group.replaceChildren(...options.map(option));
    const chosen = [value].flat();
    for (const box of boxes()) {
      box.checked = chosen.includes(box.value);
      box.disabled = disabled || (!box.checked && chosen.length >= (most ?? Infinity));
    }
  });
};

/** @type {ViewMaker} */
function Toggle(key, site) {
  const input = element("input", { type: "checkbox", role: "switch" });
  input.onchange = () => site.report(key, input.checked);
  const view = labelled(input, ({ value }) => (input.checked = value));
  view.root.classList.add("toggle");
  return view;
}

/**
 * What is being typed is never replaced.
 *
 * @param {HTMLInputElement | HTMLTextAreaElement} box
 * @param {() => void} report
 */
function typed(box, report) {
  let typing = false;
  Object.assign(box, { spellcheck: false, autocomplete: "off", autocapitalize: "off" });
  box.oninput = () => (typing = true);
  box.onblur = () => (typing = false);
  box.onchange = () => {
    typing = false;
    report();
  };
  return labelled(box, ({ value, placeholder = "", most }) => {
    box.placeholder = placeholder;
    if (most) box.setAttribute("max", most);
    if (!typing && box.value !== String(value ?? "")) box.value = value ?? "";
  });
}

/** @type {ViewMaker} */
function TextBox(key, site) {
  const input = element("input", { type: "text" });
  return typed(input, () => site.report(key, input.value));
}

/** @type {ViewMaker} */
function TextArea(key, site) {
  const area = element("textarea", { rows: "16" });
  area.onkeydown = ({ key, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) area.dispatchEvent(new Event("change"));
  };
  return typed(area, () => site.report(key, area.value));
}

/** @type {ViewMaker} */
function CountBox(key, site) {
  const input = element("input", { type: "number", min: "0" });
  return typed(input, () => {
    if (input.reportValidity()) site.report(key, input.value ? input.valueAsNumber : null);
  });
}

/** @type {ViewMaker} */
function Grid(key, site) {
  const parentElement = element("div", { role: "group" });
  return labelled(parentElement, ({ title, value, most_rows, most_columns }) => {
    const limits = { mostRows: most_rows, mostColumns: most_columns };
    mountGrid({
      parentElement,
      // The site draws no answer while an edit is on its way, so none is ever out of date.
      data: { title, rows: value, revision: Infinity, ...limits },
      setStateValue: (_, edit) => site.report(key, /** @type {{ rows: unknown }} */ (edit).rows),
    });
  });
}

/** @type {Record<string, ViewMaker>} */
export const WIDGETS = {
  ...{ Slider, Menu, Toggle, TextBox, TextArea, CountBox, Grid },
  Switch: options("radio"),
  Several: options("checkbox"),
};
