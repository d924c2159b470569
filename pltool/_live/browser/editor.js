/** The box in which a student writes an algorithm. Nothing in it runs until they ask. */
/** @import {ViewMaker} from "./types.js" */
import { element, textButton } from "../../_render/player/dom.js";
import { forgetLinkedCode } from "./address.js";
import { CodeHistory } from "./code_history.js";

const INDENT = "    ";
const OFFERED = "This code came with a link or a lesson. Read it before you run it.";
const EDITED = "The picture is of an earlier text. Press Run for this one.";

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
  /** @type {CodeHistory} */
  let texts;
  const attributes = { "aria-label": "Your algorithm", wrap: "off", spellcheck: "false" };
  const area = element("textarea", { ...attributes, autocapitalize: "off" });
  const numbers = element("div", { class: "line-numbers", "aria-hidden": "true" });
  const [notice, output] = [element("p", { class: "text caption" }), element("pre")];
  const edited = element("p", { class: "text caption" }, [EDITED]);
  const mistake = element("p", { class: "text error", role: "alert" });
  let [example, running, wrongLine] = ["", "", 0];
  let lastOffered = /** @type {string | null} */ (null);

  const followText = () => {
    edited.hidden = !running || running === area.value;
    restore.hidden = !texts.otherThan(area.value).length;
    const lines = area.value.split("\n");
    area.rows = Math.max(lines.length + 1, 8);
    const mark = (/** @type {string} */ _, /** @type {number} */ index) =>
      element(index + 1 === wrongLine ? "mark" : "span", {}, [String(index + 1)]);
    numbers.replaceChildren(...lines.map(mark));
  };
  const run = () => site.report(key, area.value);
  const takeOut = () => site.report(key, "");
  const reportOverwritten = () => site.report(key, null);
  const put = (/** @type {string} */ text) => {
    area.select();
    replaceSelection(area, text);
  };
  const start = textButton("Run", run);
  const remove = textButton("Take it out", takeOut);
  const reset = textButton("Example", () => {
    texts.replace(example);
    put(example);
  });
  const restore = textButton("My earlier text", () => put(texts.goBack(area.value)));
  [start.className, remove.className] = ["primary", "plain"];
  reset.className = restore.className = "small";
  start.title = "Ctrl-Enter";
  area.oninput = () => {
    if (notice.hidden) texts.latest = area.value;
    else {
      texts.replace(area.value);
      reportOverwritten();
    }
    forgetLinkedCode();
    notice.hidden = true;
    followText();
  };
  area.onfocus = () => site.recorder.sandbox.warmUp();
  helpWithKeys(area, run);
  notice.textContent = OFFERED;

  const root = element("div", { class: "group editor" }, [
    notice,
    element("div", { class: "code" }, [numbers, area]),
    element("div", { class: "group row" }, [start, remove, reset, restore]),
    edited,
    mistake,
    output,
  ]);
  return {
    root,
    show({ offered, error, line, printed, ...rest }) {
      ({ example, running } = rest);
      texts = new CodeHistory(key, rest.is_work, example);
      if (offered !== lastOffered) {
        lastOffered = offered;
        const text = offered || texts.latest;
        if (area.value !== text) area.value = text;
        notice.hidden = !offered;
        if (area.value !== example || offered || running)
          root.closest("details")?.toggleAttribute("open", true);
      }
      [mistake.textContent, output.textContent, wrongLine] = [error, printed, line];
      [mistake.hidden, output.hidden, remove.hidden] = [!error, !printed, !running];
      followText();
    },
  };
}
