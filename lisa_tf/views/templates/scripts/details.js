// The other columns of the chosen event, each under its plain title.
"use strict";

// These say little without their explanation. The others have theirs as a tooltip.
const EXPLAINED_COLUMNS = ["roleset", "score", "within"];
const COLUMNS_IN_SIGHT = ["agent", "lemma", "patient", "text"];

/** `choose(row)` is called when the event that holds this one is clicked. */
function drawDetails(row, collection, choose) {
  byId("details").hidden = !row;
  const list = byId("details").querySelector("dl");
  const value = (name, cell) => {
    if (name === "status") {
      const help = element("small", {}, collection.statuses.get(cell));
      return [statusPill(cell, collection.statuses), " ", help];
    }
    if (name === "negated") return [negationMark(row.cells.status)];
    const outer = name === "within" && row.sentence.document.rows[cell];
    if (!outer) return [displayed(name, cell)];
    const onclick = () => {
      choose(outer);
      list.focus();
    };
    return [element("button", {type: "button", class: "quiet", onclick}, outer.cells.predicate)];
  };
  const isWorthListing = ({name}) =>
    row && !COLUMNS_IN_SIGHT.includes(name) && (name === "negated" ? row.cells.negated : name in row.cells);
  const entries = collection.columns.filter(isWorthListing).flatMap(({name, title, help}) => [
    element("dt", {title: `${help} (column “${name}”)`}, title),
    element(
      "dd",
      {},
      value(name, row.cells[name]),
      EXPLAINED_COLUMNS.includes(name) && [" ", element("small", {}, help)],
    ),
  ]);
  list.replaceChildren(...entries);
}
