// Writes CSV as views/event_writers.py does, and with the byte-order mark that Excel needs.
"use strict";

const LIKE_A_FORMULA = /^([\s\x1c-\x1f\x85]*[=+@\uff1d\uff0b\uff20\uff0d-]|[\t\r])/;
const A_NUMBER = /^[-+]?\d+(\.\d+)?([eE][-+]?\d+)?$/;

/** Returns a Blob. `lines` are arrays of cells, of which the first is the header. */
function toCsv(lines) {
  const text = lines.map(cells => `${cells.map(csvCell).join(",")}\r\n`);
  return new Blob(["\ufeff", ...text], {type: "text/csv;charset=utf-8"});
}

function csvCell(value) {
  let text = String(value ?? "");
  // An apostrophe keeps a spreadsheet from running the cell as a formula.
  if (LIKE_A_FORMULA.test(text) && !A_NUMBER.test(text)) text = `'${text}`;
  // Where Excel splits at semicolons, the part after an unquoted one could be a formula too.
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
