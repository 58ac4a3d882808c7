// The documents, sentences and events that the page holds, as views/event_page.py describes them.
// Nothing here touches the page.
"use strict";

/** One event. `cells` has its columns by name; one that is empty is missing. */
class Row {
  constructor(event, sentence) {
    this.sentence = sentence;
    this.spans = event.spans;
    this.cells = Object.assign(Object.create(null), sentence.document.cells, event.cells);
    this.cells.text = sentence.text;
    // Where nobody acts, as in "the soup is cold", the table reads the patient first.
    this.columnOf = event.patientIsSubject
      ? {who: "patient", whom: "attribute", source: "source"}
      : {who: "agent", whom: "patient", source: "source"};
    this.namesByColumn = event.names;
  }

  /** Returns the text of "who", "whom" or "source". A speaker may be known but not written. */
  text(side) {
    return this.cells[this.columnOf[side]] ?? this.cells[`${side}_entity`] ?? "";
  }

  /** Returns the names of the entities on one side, or on any. */
  names(side) {
    if (side) return this.namesByColumn[this.columnOf[side]] ?? [];
    return (this.allNames ??= [...new Set(Object.values(this.namesByColumn).flat())]);
  }

  /** Returns the "type" or the "head" of one side's participant, or of each. */
  property(name, side) {
    const columns = side ? [this.columnOf[side]] : ["agent", "patient"];
    return columns.flatMap(column => this.cells[`${column}_${name}`]?.split("; ") ?? []);
  }

  /** Returns the name that one side stands for, if it is written as a pronoun. */
  referent(side) {
    const text = folded(this.text(side));
    const name = this.cells[`${this.columnOf[side]}_entity`];
    return PRONOUNS.has(text) && name && !PRONOUNS.has(folded(name)) ? name : null;
  }
}

const PRONOUNS = new Set(
  `i me myself we us ourselves you yourself yourselves he him his himself she her herself it its
  itself they them their themselves my our your who whom which this that these those`.split(/\s+/),
);

class Collection {
  constructor(table) {
    this.order = table.order; // Of the columns in a download.
    this.columns = table.columns;
    this.statuses = new Map(table.statuses);
    this.problems = [...table.problems];
    this.problemCount = table.problemCount;
    this.documents = [];
    this.sentences = [];
    this.rows = [];
    this.lemmasByTerm = new Map(); // "saw" finds both "see" and "saw".
  }

  /** Adds a document, or the next part of a long one. */
  add(part) {
    if (!part.continues) this.documents.push({cells: {}, rows: []});
    const document = this.documents.at(-1);
    document.cells = {...document.cells, ...part.cells};
    const first = this.sentences.length;
    for (const sentence of part.sentences) {
      this.sentences.push({...sentence, document, index: this.sentences.length});
    }
    for (const event of part.events) {
      const row = new Row(event, this.sentences[first + event.sentence]);
      this.rows.push(row);
      document.rows.push(row);
    }
    for (const [lemma, term] of part.terms) {
      this.lemmasByTerm.set(folded(term), [lemma, ...(this.lemmasByTerm.get(folded(term)) ?? [])]);
    }
  }

  /** Returns what the page calls the collection: its file, and how much it holds. */
  describe() {
    const files = new Set(this.documents.map(({cells}) => cells.file).filter(Boolean));
    const name = files.size > 1 ? counted(files.size, "file") : [...files][0]?.split(/[\\/]/).at(-1);
    const documents = this.documents.length > 1 && counted(this.documents.length, "document");
    return [name, documents, counted(this.sentences.length, "sentence")].filter(Boolean).join(" · ");
  }
}

/** Counts the rows that have each value, and returns [value, count] with the commonest first. */
function tally(rows, valuesOf) {
  const counts = new Map();
  for (const row of rows) {
    for (const value of new Set(valuesOf(row))) counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1]);
}

/** Returns the rows in order of `keyOf`. Those with an empty key come last in either direction. */
function sorted(rows, keyOf, direction) {
  const {compare} = new Intl.Collator("en", {numeric: true, sensitivity: "base"});
  const keyed = rows.map(row => ({row, key: keyOf(row) ?? ""}));
  keyed.sort(({key: a}, {key: b}) => {
    if (a === "" || b === "") return (a === "") - (b === "");
    const areNumbers = typeof a === "number" && typeof b === "number";
    return direction * (areNumbers ? a - b : compare(String(a), String(b)));
  });
  return keyed.map(({row}) => row);
}
