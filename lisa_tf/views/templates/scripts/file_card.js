// The file that takes the place of the text box: its name, its encoding and a table's columns.
"use strict";

class FileCard {
  static BINARY_SUFFIXES = ["xlsx", "xlsm", "docx", "docm", "pdf", "parquet", "pq"];

  constructor(tableSuffixes) {
    this.tableSuffixes = tableSuffixes;
    this.file = null;
  }

  /** Shows a file; or with `null`, the text box again. */
  show(file) {
    this.file = file;
    const suffix = file?.name.toLowerCase().replace(/\.[gx]z$/, "").split(".").at(-1);
    this.isTable = this.tableSuffixes.includes(suffix);
    byId("file").hidden = !file;
    byId("draft").hidden = Boolean(file);
    byId("file-name").textContent = file?.name ?? "";
    byId("encoding").value = "utf-8";
    byId("encoding-field").hidden = FileCard.BINARY_SUFFIXES.includes(suffix);
    this.showColumns(null);
  }

  /** Lists a table's columns. `null` means that they are not known yet. */
  showColumns(columns) {
    this.needsColumns = this.isTable && !columns;
    const lines = (columns ?? []).map(({name, example, isText}) => {
      const radio = element("input", {type: "radio", name: "column", value: name});
      const keep = element("input", {type: "checkbox", name: "keep", value: name});
      radio.checked = isText;
      keep.ariaLabel = `Copy ${name} to each event`;
      const cells = [element("label", {}, radio, name), example, keep];
      return element("tr", {}, cells.map(cell => element("td", {}, cell)));
    });
    byId("file-columns").tBodies[0].replaceChildren(...lines);
    byId("file-columns").hidden = !lines.length;
  }

  /** Returns what the server needs to read the file, as [name, value] pairs. */
  parameters() {
    const chosen = [...byId("file-columns").querySelectorAll(":checked")];
    const columns = chosen.map(input => [input.name, input.value]);
    return [["name", this.file.name], ["encoding", byId("encoding").value], ...columns];
  }
}
