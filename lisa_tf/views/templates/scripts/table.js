// The table of events: its columns, its order, its pages and its keyboard.
"use strict";

/** A bare NOT beside "forbidden" could be misread as "not forbidden". */
function negationMark(status) {
  return element("span", {class: "not"}, {forbidden: "MUST NOT", optional: "NEED NOT"}[status] ?? "NOT");
}

function statusPill(status, statuses) {
  return element("span", {class: "pill", "data-status": status, title: statuses.get(status)}, status);
}

/** Returns a cell's value as people read it. */
function displayed(name, value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  return name === "score" && value != null ? `${Math.round(100 * value)}%` : String(value ?? "");
}

class Table {
  static PAGE_SIZE = 50;
  static ALWAYS_SHOWN = ["agent", "lemma", "patient", "status", "negated"];
  static COMPLETIONS = ["attribute", "goal", "direction", "place", "other"];

  /** `actions` has `choose(row)`, `open()` to go to the chosen row's text, and `reorder()`. */
  constructor(actions) {
    this.actions = actions;
    this.table = byId("rows").querySelector("table");
    this.body = this.table.tBodies[0];
    this.body.onclick = event => this.onClick(event);
    this.body.onkeydown = event => this.onKey(event);
    byId("previous").onclick = () => this.turnPage(-1);
    byId("next").onclick = () => this.turnPage(1);
    const menu = byId("columns");
    addEventListener("click", event => (menu.open &&= menu.contains(event.target)));
    menu.onkeydown = event => {
      if (event.key !== "Escape") return;
      menu.open = false;
      menu.firstElementChild.focus();
    };
  }

  load(collection) {
    this.collection = collection;
    this.sorting = null;
    const {columns, documents, rows} = collection;
    const isFilled = ({name}) => rows.some(row => name in row.cells);
    this.optional = columns.filter(c => !Table.ALWAYS_SHOWN.includes(c.name) && isFilled(c));
    this.added = new Set(columns.filter(column => column.isKept).map(column => column.name));
    if (documents.length > 1 && !this.added.size) this.added.add("id");
    const choices = this.optional.map(column => this.columnChoice(column));
    byId("columns").lastElementChild.replaceChildren(...choices);
    this.drawHead();
  }

  columnChoice({name, title, help}) {
    const box = element("input", {type: "checkbox", value: name});
    box.checked = this.added.has(name);
    box.onchange = () => {
      this.added[box.checked ? "add" : "delete"](name);
      this.drawHead();
      this.drawPage();
    };
    return element("label", {}, box, title, element("small", {}, help));
  }

  /** Each column has an `id`, a `title`, a `key` to sort a row by, and a way to `draw` it. */
  visibleColumns() {
    const {statuses} = this.collection;
    const participant = (side, title) => ({
      id: side,
      title,
      style: side,
      key: row => row.referent(side) ?? row.text(side),
      draw: row => {
        const [name, text] = [row.referent(side), row.text(side)];
        if (name) return [name, " ", element("small", {}, `“${text}”`)];
        if (text || side === "who") return [text || null];
        // "She promised" and "we went" say little, so whatever completes them is shown, fainter.
        const completion = Table.COMPLETIONS.map(column => row.cells[column]).find(Boolean);
        return [completion && element("i", {}, completion)];
      },
    });
    const action = {
      id: "action",
      title: "Did what",
      style: "action",
      key: row => row.cells.lemma,
      draw: ({cells}) => (cells.negated ? [negationMark(cells.status), " ", cells.lemma] : [cells.lemma]),
    };
    const status = {
      id: "status",
      title: "Status",
      style: "status",
      key: row => row.cells.status,
      draw: row => {
        const source = row.referent("source") ?? row.text("source");
        const pill = row.cells.status && statusPill(row.cells.status, statuses);
        return [pill, source ? element("small", {}, `— ${source}`) : null];
      },
    };
    const added = this.optional.filter(({name}) => this.added.has(name)).map(({name, title}) => ({
      id: `column ${name}`,
      title,
      style: name === "text" ? "extra long" : "extra",
      key: row => row.cells[name],
      draw: row => [displayed(name, row.cells[name]) || null],
    }));
    return [participant("who", "Who"), action, participant("whom", "To whom or what"), status, ...added];
  }

  drawHead() {
    this.columns = this.visibleColumns();
    this.table.style.setProperty("--extra-columns", this.added.size);
    const cells = this.columns.map(column => {
      const attributes = {type: "button", title: `Sort by: ${column.title}`};
      const button = element("button", {...attributes, onclick: () => this.sortBy(column)}, column.title);
      return element("th", {class: column.style, scope: "col"}, button);
    });
    this.table.tHead.replaceChildren(element("tr", {}, cells));
    this.markSorting();
  }

  /** A column sorts upward, then downward, and then gives way to the order of the text. */
  sortBy(column) {
    const direction = this.sorting?.column.id === column.id ? this.sorting.direction : 0;
    this.sorting = direction < 0 ? null : {column, direction: direction ? -1 : 1};
    this.markSorting();
    this.actions.reorder();
  }

  markSorting() {
    this.columns.forEach((column, place) => {
      const order = this.sorting?.direction > 0 ? "ascending" : "descending";
      this.table.tHead.rows[0].cells[place].ariaSort = this.sorting?.column.id === column.id ? order : null;
    });
  }

  /** Returns all of the collection's rows, in the table's order. */
  orderedRows() {
    const {rows} = this.collection;
    return this.sorting ? sorted(rows, this.sorting.column.key, this.sorting.direction) : rows;
  }

  /** Shows new rows. Call `mark` next, which draws them. */
  setRows(rows) {
    this.rows = rows;
    this.first = null; // The position of the page's first row.
  }

  /** Marks the chosen row, on whichever page it is. */
  mark(row) {
    this.position = Math.max(this.rows.indexOf(row), 0);
    const first = this.position - (this.position % Table.PAGE_SIZE);
    if (first !== this.first) {
      this.first = first;
      this.drawPage();
      byId("rows").scrollTop = 0;
    }
    this.markChosenLine();
  }

  /** Only the chosen line is a stop for the Tab key. */
  markChosenLine() {
    for (const line of this.body.rows) {
      const isChosen = line === this.chosenLine();
      line.ariaSelected = isChosen;
      line.tabIndex = isChosen ? 0 : -1;
    }
  }

  chosenLine() {
    return this.body.rows[this.position - this.first];
  }

  focus() {
    const line = this.chosenLine();
    (line ?? byId("count")).focus({preventScroll: true});
    line?.scrollIntoView({block: "nearest"});
  }

  drawPage() {
    const page = this.rows.slice(this.first, this.first + Table.PAGE_SIZE);
    const cell = (row, column) => {
      const content = element("div", {"data-title": column.title}, column.draw(row));
      return element("td", {class: column.style, title: content.textContent}, content);
    };
    const line = row => element("tr", {}, this.columns.map(column => cell(row, column)));
    this.body.replaceChildren(...page.map(line));
    this.markChosenLine();

    const [total, last] = [this.rows.length, this.first + page.length];
    const range = `${formatNumber(this.first + 1)}–${formatNumber(last)}`;
    byId("pager").hidden = total <= Table.PAGE_SIZE;
    byId("pager").firstElementChild.textContent = `Rows ${range} of ${formatNumber(total)}`;
    byId("previous").setAttribute("aria-disabled", this.first === 0);
    byId("next").setAttribute("aria-disabled", last === total);
  }

  turnPage(step) {
    const row = this.rows[this.first + step * Table.PAGE_SIZE];
    if (!row) return;
    this.actions.choose(row);
    this.chosenLine().scrollIntoView({block: "nearest"});
  }

  onClick(event) {
    const line = event.target.closest("tr");
    if (!line) return;
    this.actions.choose(this.rows[this.first + line.sectionRowIndex]);
    this.actions.open(false);
    this.focus();
  }

  onKey(event) {
    const steps = {ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity};
    if (event.key === "Enter") {
      this.actions.open(true);
    } else if (event.key in steps) {
      const position = Math.min(Math.max(this.position + steps[event.key], 0), this.rows.length - 1);
      this.actions.choose(this.rows[position]);
      this.focus();
    } else {
      return;
    }
    event.preventDefault();
  }
}
