/** An editable table of numbers. Its cells stay in place, so a new run never takes the focus. */

/**
 * @typedef {object} Data
 * @property {string} title
 * @property {(string | number)[][]} rows
 * @property {number} revision That of the last edit that the server has seen.
 * @property {number} mostRows
 * @property {number} mostColumns
 */
/** @typedef {{ rows: string[][]; revision: number }} Edit */

const FEWEST_COLUMNS = 2;

/** @param {number} column */
const letter = (column) => String.fromCharCode(65 + column);

/**
 * @param {string} text
 * @param {(click: MouseEvent) => void} action
 */
function button(text, action) {
  return Object.assign(document.createElement("button"), { textContent: text, onclick: action });
}

class Grid {
  /** @type {string[][]} */
  #rows = [];
  #revision = 0;
  #table = document.createElement("table");
  #head = this.#table.createTHead().insertRow();
  #body = this.#table.createTBody();
  #addRow = button("Add row", () => this.#edit([...this.#rows, this.#rows[0].map(() => "0")]));
  #addColumn = button("Add column", () => this.#edit(this.#rows.map((row) => [...row, "0"])));
  #dropColumn = button("Drop column", () => this.#edit(this.#rows.map((row) => row.slice(0, -1))));
  /** @type {(edit: Edit) => void} */
  report = () => {};

  /**
   * @param {HTMLElement} parent
   * @param {Data} data
   */
  constructor(parent, data) {
    this.data = data;
    this.#table.ariaLabel = data.title;
    const cells = document.createElement("div");
    cells.append(this.#table);
    this.root = Object.assign(document.createElement("div"), { className: "number-grid" });
    this.root.append(cells, this.#addRow, this.#addColumn, this.#dropColumn);
    parent.append(this.root);
  }

  /** @param {Data} data */
  show(data) {
    if (data.revision < this.#revision) return; // An edit is still on its way.
    this.#revision = data.revision;
    this.#rows = data.rows.map((row) => row.map(String));
    this.#draw();
  }

  /** @param {string[][]} rows */
  #edit(rows) {
    this.#rows = rows.map((row) => row.map((cell) => cell.trim().replaceAll("−", "-") || "0"));
    this.#draw();
    this.report({ rows: this.#rows, revision: ++this.#revision });
  }

  #draw() {
    const [height, width] = [this.#rows.length, this.#rows[0].length];
    const heading = (/** @type {string} */ _, /** @type {number} */ column) =>
      Object.assign(document.createElement("th"), { textContent: letter(column) });
    this.#head.replaceChildren(...this.#rows[0].map(heading));
    while (this.#body.rows.length > height) this.#body.deleteRow(-1);
    this.#rows.forEach((texts, row) => {
      const line = this.#body.rows[row] ?? this.#newLine(row);
      while (line.cells.length > width + 1) line.deleteCell(width);
      for (let column = line.cells.length - 1; column < width; column++)
        line.insertCell(column).append(this.#newBox(row, column));
      line.querySelectorAll("input").forEach((box, column) => {
        const beingTyped = box.matches(":focus") && box.value !== box.defaultValue;
        box.defaultValue = texts[column];
        if (!beingTyped && box.value !== texts[column]) box.value = texts[column];
      });
      line.querySelector("button")?.toggleAttribute("disabled", height === 1);
    });
    this.#addRow.disabled = height >= this.data.mostRows;
    this.#addColumn.disabled = width >= this.data.mostColumns;
    this.#dropColumn.disabled = width <= FEWEST_COLUMNS;
  }

  /** @param {number} row */
  #newLine(row) {
    const line = this.#body.insertRow();
    // The next row takes this one's place, under the second click of a double click.
    const remove = button("×", ({ detail }) => {
      if (detail < 2) this.#edit(this.#rows.toSpliced(row, 1));
    });
    remove.ariaLabel = remove.title = `Remove row ${row + 1}`;
    line.insertCell().append(remove);
    return line;
  }

  /**
   * @param {number} row
   * @param {number} column
   */
  #newBox(row, column) {
    const box = document.createElement("input");
    box.ariaLabel = `Row ${row + 1}, column ${letter(column)}`;
    box.onfocus = box.onclick = () => box.value === box.defaultValue && box.select();
    box.onchange = () => this.#put([[box.value]], row, column);
    box.onkeydown = (event) => {
      const down = { Enter: 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!down) return;
      event.preventDefault();
      box.blur();
      (this.#body.rows[row + down]?.querySelectorAll("input")[column] ?? box).focus();
    };
    box.onpaste = (event) => {
      const lines = event.clipboardData?.getData("text").trimEnd().split(/\r?\n/) ?? [];
      const block = lines.map((line) => line.split("\t"));
      if (block.flat().length < 2) return;
      event.preventDefault();
      box.value = box.defaultValue;
      this.#put(block, row, column);
    };
    return box;
  }

  /**
   * Writes a block of cells from a place onwards. The table grows to hold it.
   *
   * @param {string[][]} block
   * @param {number} top
   * @param {number} left
   */
  #put(block, top, left) {
    const height = Math.max(this.#rows.length, top + block.length);
    const width = Math.max(this.#rows[0].length, ...block.map((line) => left + line.length));
    this.#edit(
      Array.from({ length: height }, (_, row) =>
        Array.from(
          { length: width },
          (_, column) => block[row - top]?.[column - left] ?? this.#rows[row]?.[column] ?? "",
        ),
      ),
    );
  }
}

/**
 * Streamlit's entry point, called again on each change of the data.
 *
 * @param {{
 *   parentElement: HTMLElement & { grid?: Grid };
 *   data: Data;
 *   setStateValue: (name: string, value: unknown) => void;
 * }} component
 */
export default function mount({ parentElement, data, setStateValue }) {
  if (!parentElement.grid?.root.isConnected) parentElement.grid = new Grid(parentElement, data);
  parentElement.grid.report = (edit) => setStateValue("edit", edit);
  parentElement.grid.show(data);
}
