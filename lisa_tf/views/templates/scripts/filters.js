// The one set of filters that the table, the text, the overview and the downloads all follow.
"use strict";

class Filters {
  static FIELDS = ["action", "entity", "side", "type", "status", "negated"];
  static SUGGESTIONS = 300;

  /** `onChange` is called whenever a filter changes. */
  constructor(onChange) {
    const form = byId("filters");
    this.fields = Object.fromEntries(Filters.FIELDS.map(name => [name, form.elements[name]]));
    this.onChange = onChange;
    // A value that was picked in the overview matches only itself, so its count there holds.
    // One that was typed also finds other forms of a verb, and longer names.
    this.picked = {};
    form.onsubmit = event => event.preventDefault();
    for (const [name, field] of Object.entries(this.fields)) {
      field[field.tagName === "SELECT" ? "onchange" : "oninput"] = () => {
        delete this.picked[name];
        this.changed();
      };
    }
    byId("clear").onclick = () => {
      this.clear();
      this.changed();
    };
  }

  /** Clears the filters, and offers the values that a new collection has. */
  load(collection) {
    this.collection = collection;
    const {rows, statuses} = collection;
    const valuesOf = read => tally(rows, read).map(([value]) => value).filter(Boolean);
    const options = values => values.slice(0, Filters.SUGGESTIONS).map(value => new Option(value, value));
    const types = valuesOf(row => row.property("type"));
    const found = valuesOf(row => [row.cells.status]);
    byId("known-actions").replaceChildren(...options(valuesOf(row => [row.cells.lemma])));
    byId("known-entities").replaceChildren(...options(valuesOf(row => row.names())));
    this.fields.type.replaceChildren(new Option("Any", ""), ...options(types));
    this.fields.type.parentElement.hidden = !types.length;
    const present = [...statuses.keys()].filter(status => found.includes(status));
    this.fields.status.replaceChildren(new Option("Any", ""), ...options(present));
    this.clear();
    this.markActive();
  }

  clear() {
    for (const field of Object.values(this.fields)) field.value = "";
    this.picked = {};
  }

  /** Filters by exactly this action or entity; or stops doing so, if it is picked already. */
  toggle(name, value) {
    this.picked[name] = this.picked[name] === value ? undefined : value;
    this.fields[name].value = this.picked[name] ?? "";
    this.changed();
  }

  changed() {
    this.markActive();
    this.onChange();
  }

  markActive() {
    const fields = Object.values(this.fields);
    for (const field of fields) field.classList.toggle("active", Boolean(field.value));
    byId("clear").setAttribute("aria-disabled", !fields.some(field => field.value));
  }

  /** Returns the rows that pass every filter, or every filter but the one named `ignored`. */
  apply(rows, ignored) {
    const tests = Object.entries(this.tests()).filter(([name, test]) => test && name !== ignored);
    return rows.filter(row => tests.every(([, test]) => test(row)));
  }

  /** Returns a test of a row for each filter that is set. */
  tests() {
    const [side, type, status, negated] = Filters.FIELDS.slice(2).map(n => this.fields[n].value);
    return {
      action: this.actionTest(),
      entity: this.entityTest(side) ?? (side && (row => row.text(side) !== "")),
      type: type && (row => row.property("type", side).includes(type)),
      status: status && (row => row.cells.status === status),
      negated: negated && (row => row.cells.negated === (negated === "yes")),
    };
  }

  actionTest() {
    const terms = searchTerms(this.fields.action.value);
    if (!terms.length) return null;
    const typed = terms.flatMap(term => this.collection.lemmasByTerm.get(term) ?? []);
    const lemmas = new Set(this.picked.action ? [this.picked.action] : typed);
    return row => lemmas.has(row.cells.lemma);
  }

  /** Whole words are matched: "holmes" finds "Sherlock Holmes", but "Ann" does not find "Anna". */
  entityTest(side) {
    if (this.picked.entity) return row => row.names(side).includes(this.picked.entity);
    const padded = text => ` ${folded(text).replace(/[^\p{L}\p{N}]+/gu, " ").trim()} `;
    const terms = searchTerms(this.fields.entity.value).map(padded);
    if (!terms.length) return null;
    const verdicts = new Map(); // Most names occur many times.
    const matches = name => {
      if (!verdicts.has(name)) verdicts.set(name, terms.some(term => padded(name).includes(term)));
      return verdicts.get(name);
    };
    const isSource = row => (!side || side === "source") && matches(row.text("source"));
    return row =>
      row.names(side).some(matches) || row.property("head", side).some(matches) || isSource(row);
  }

  /** Returns [field, value] for actions and names that begin like what was typed. */
  suggestions() {
    const {rows} = this.collection;
    const read = {action: row => [row.cells.lemma], entity: row => row.names()};
    return Object.keys(read).flatMap(name => {
      const typed = searchTerms(this.fields[name].value).at(-1);
      if (!typed || rows.some(this.tests()[name])) return [];
      const values = tally(rows, read[name]).map(([value]) => value);
      const close = values.filter(value => ` ${folded(value)}`.includes(` ${typed}`));
      return close.slice(0, 6).map(value => [name, value]);
    });
  }
}
