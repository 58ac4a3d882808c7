// The commonest entities and actions. Each is a button that filters the table.
"use strict";

class Overview {
  static SHOWN = 9;

  constructor(filters) {
    this.filters = filters;
  }

  /** Each list counts the rows that pass the other filters, so a count says what a click shows. */
  draw(rows) {
    const side = this.filters.fields.side.value;
    this.drawList(byId("entities"), "entity", rows, row => row.names(side));
    this.drawList(byId("actions"), "action", rows, row => [row.cells.lemma]);
  }

  drawList(section, filter, rows, valuesOf) {
    const picked = this.filters.picked[filter];
    const counts = tally(this.filters.apply(rows, filter), valuesOf);
    const shown = counts.filter(([value], rank) => rank < Overview.SHOWN || value === picked);
    const list = section.querySelector("ol");
    const focused = list.contains(document.activeElement) ? document.activeElement.value : null;
    const buttons = shown.map(([value, count]) =>
      element(
        "button",
        {
          type: "button",
          value,
          title: `${value}: ${counted(count, "event")}`,
          style: `--share: ${(100 * count) / counts[0][1]}%`,
          "aria-pressed": value === picked,
          onclick: () => this.filters.toggle(filter, value),
        },
        element("span", {}, value),
        element("data", {value: count}, formatNumber(count)),
      ),
    );
    list.replaceChildren(...buttons.map(button => element("li", {}, button)));
    buttons.find(button => button.value === focused)?.focus();
  }
}
