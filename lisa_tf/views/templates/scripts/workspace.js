// Joins the filters, the table, the text, the overview and the downloads.
"use strict";

class Workspace {
  static PROBLEMS_LISTED = 100;

  constructor() {
    const choose = row => this.choose(row);
    this.filters = new Filters(() => this.refresh());
    this.overview = new Overview(this.filters);
    this.table = new Table({choose, open: focus => this.openReader(focus), reorder: () => this.reorder()});
    this.reader = new Reader(row => this.reveal(row));
    byId("download-csv").onclick = () => this.download("events.csv", toCsv);
    byId("download-excel").onclick = () => this.download("events.xlsx", toExcel, EXCEL_CELL_LIMIT);
    byId("close-reader").onclick = () => this.closeReader();
    byId("reader").onkeydown = event => event.key === "Escape" && this.closeReader();
    byId("details").open = !matchMedia("(max-width: 54rem), (max-height: 38rem)").matches;
    addEventListener("keydown", event => {
      if (event.key !== "/" || byId("workspace").hidden || event.target.matches("input")) return;
      event.preventDefault();
      this.filters.fields.action.focus();
    });
  }

  /** Shows a collection. Nothing of the last one remains, not even a filter. */
  load(collection) {
    this.collection = collection;
    for (const part of [this.filters, this.table, this.reader]) part.load(collection);
    byId("reader").classList.remove("open");
    this.listProblems();
    this.reorder();
  }

  reorder() {
    this.ordered = this.table.orderedRows();
    this.refresh();
  }

  /** Applies the filters to every part of the page. */
  refresh() {
    this.rows = this.filters.apply(this.ordered);
    const [count, total] = [this.rows.length, this.ordered.length];
    byId("count").textContent = `${count < total ? `${formatNumber(count)} of ` : ""}${counted(total, "event")}`;
    byId("download-note").hidden = true;
    this.table.setRows(this.rows);
    this.reader.setRows(this.rows);
    this.overview.draw(this.collection.rows);
    this.explainEmptiness();
    this.choose(this.rows[0]);
  }

  choose(row) {
    this.table.mark(row);
    drawDetails(row, this.collection, outer => this.reveal(outer));
    this.reader.mark(row);
  }

  /** Chooses a row from outside the table. If the filters hide it, they are cleared. */
  reveal(row) {
    if (!this.rows.includes(row)) byId("clear").click();
    this.choose(row);
    this.table.chosenLine().scrollIntoView({block: "nearest"});
  }

  /** On a phone the text is hidden until a row is chosen. */
  openReader(takesFocus) {
    byId("reader").classList.add("open");
    this.reader.scrollToChosen(true);
    if (takesFocus) byId("text").focus();
  }

  closeReader() {
    byId("reader").classList.remove("open");
    this.table.focus();
  }

  explainEmptiness() {
    byId("nothing").hidden = this.rows.length > 0;
    if (this.rows.length) return;
    const suggestions = this.filters.suggestions().map(([name, value]) => {
      const onclick = () => {
        this.filters.toggle(name, value);
        this.table.focus();
      };
      return element("button", {type: "button", onclick}, value);
    });
    const message = this.ordered.length
      ? `No event passes these filters.${suggestions.length ? " Did you mean:" : ""}`
      : "No events were found. The model reads English sentences.";
    byId("nothing").replaceChildren(element("p", {}, message), ...suggestions);
  }

  /** Says what is missing from the table: rows that were not read, and sentences not labelled. */
  listProblems() {
    const {problems, problemCount, sentences} = this.collection;
    const failed = sentences.filter(sentence => sentence.error);
    const quoted = failed.map(({text, error}) => `“${text.slice(0, 80)}…”: ${error}.`);
    const listed = [...problems, ...quoted].slice(0, Workspace.PROBLEMS_LISTED);
    const unlisted = problemCount + failed.length - listed.length;
    const headlines = [
      problemCount && `${counted(problemCount, "problem")} in reading the file`,
      failed.length && `${counted(failed.length, "sentence")} could not be labelled`,
    ].filter(Boolean);
    const [summary, list] = byId("problems").children;
    byId("problems").hidden = !headlines.length;
    summary.textContent = `The table may be incomplete: ${headlines.join(", and ")}.`;
    const lines = unlisted ? [...listed, `And ${formatNumber(unlisted)} more.`] : listed;
    list.replaceChildren(...lines.map(line => element("li", {}, line)));
  }

  /** Saves the rows that pass the filters, in the table's order, with all of their columns. */
  async download(name, write, cellLimit = Infinity) {
    const {order} = this.collection;
    const lines = [order, ...this.rows.map(row => order.map(column => row.cells[column]))];
    const cut = lines.flatMap(cells => cells.filter(cell => cell?.length > cellLimit)).length;
    byId("download-note").hidden = !cut;
    byId("download-note").textContent =
      `Excel holds ${formatNumber(cellLimit)} characters in a cell, which cut ${counted(cut, "cell")}. CSV has no limit.`;
    const href = URL.createObjectURL(await write(lines));
    element("a", {href, download: name}).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}
