/** The box in which a student writes an algorithm. Nothing in it runs until they ask. */
/** @import {ViewMaker} from "./types.js" */
import { element, textButton } from "../../_render/player/dom.js";
import { forgetLinkedCode } from "./address.js";
import { saveCode, savedCode } from "./storage.js";

const INDENT = "    ";
const OFFERED = "This code came with a link or a lesson. Read it before you run it.";

/**
 * Enter keeps the indentation, and Tab adds to it. After Escape, Tab leaves the box as usual.
 *
 * @param {HTMLTextAreaElement} area
 * @param {() => void} run
 */
function helpWithKeys(area, run) {
  let escaped = false;
  area.onkeydown = (event) => {
    const line = area.value.slice(0, area.selectionStart).split("\n").at(-1) ?? "";
    const indents = event.key === "Tab" && !event.shiftKey && !escaped;
    escaped = event.key === "Escape";
    if (event.key !== "Enter" && !indents) return;
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) return run();
    const newLine = `\n${line.match(/^ */)?.[0]}${line.trimEnd().endsWith(":") ? INDENT : ""}`;
    replaceSelection(area, indents ? INDENT : newLine);
  };
}

/**
 * As typing does, so that Ctrl-Z undoes it.
 *
 * @param {HTMLTextAreaElement} area
 * @param {string} text
 */
function replaceSelection(area, text) {
  area.focus();
  document.execCommand("insertText", false, text);
}

/** @type {ViewMaker} */
export function CodeEditor(key, site) {
  let isWork = false;
  const saved = () => savedCode(key, isWork);
  const attributes = { "aria-label": "Your algorithm", wrap: "off", spellcheck: "false" };
  const area = element("textarea", { ...attributes, autocapitalize: "off" });
  const numbers = element("div", { class: "line-numbers", "aria-hidden": "true" });
  const [notice, output] = [element("p", { class: "text caption" }), element("pre")];
  const mistake = element("p", { class: "text error", role: "alert" });
  let [example, lastOffered, wrongLine] = ["", /** @type {string | null} */ (null), 0];

  const number = () => {
    const lines = area.value.split("\n");
    area.rows = Math.max(lines.length + 1, 8);
    const mark = (/** @type {string} */ _, /** @type {number} */ index) =>
      element(index + 1 === wrongLine ? "mark" : "span", {}, [String(index + 1)]);
    numbers.replaceChildren(...lines.map(mark));
  };
  const run = () => site.report(key, area.value);
  const put = (/** @type {string} */ text) => {
    area.select();
    replaceSelection(area, text);
  };
  const start = textButton("Run", run);
  const remove = textButton("Take it out", () => site.report(key, ""));
  const reset = textButton("Example", () => put(example));
  const restore = textButton("Back to my own text", () => put(saved() ?? example));
  [start.className, remove.className] = ["primary", "plain"];
  reset.className = restore.className = "small";
  start.title = "Ctrl-Enter";
  area.oninput = () => {
    saveCode(key, isWork, area.value);
    forgetLinkedCode();
    if (!notice.hidden) site.report(key, null);
    notice.hidden = restore.hidden = true;
    number();
  };
  area.onfocus = () => site.recorder.sandbox.warmUp();
  helpWithKeys(area, run);
  notice.textContent = OFFERED;

  const root = element("div", { class: "group editor" }, [
    notice,
    element("div", { class: "code" }, [numbers, area]),
    element("div", { class: "group row" }, [start, remove, reset, restore]),
    mistake,
    output,
  ]);
  return {
    root,
    show({ offered, running, error, line, printed, ...rest }) {
      [example, isWork] = [rest.example, rest.is_work];
      if (offered !== lastOffered) {
        lastOffered = offered;
        const text = offered || (saved() ?? example);
        if (area.value !== text) area.value = text;
        notice.hidden = !offered;
        restore.hidden = !offered || (saved() ?? offered) === offered;
        if (area.value !== example || offered || running)
          root.closest("details")?.toggleAttribute("open", true);
      }
      [mistake.textContent, output.textContent, wrongLine] = [error, printed, line];
      [mistake.hidden, output.hidden, remove.hidden] = [!error, !printed, !running];
      number();
    },
  };
}
