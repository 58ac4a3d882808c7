// The text beside the table: the chosen event's sentence with its roles, among its neighbours.
// Sentences that the filters leave out are folded away, and so are those far from the chosen one.
"use strict";

class Reader {
  static REACH = 20; // How many sentences are shown on either side, and how many a click unfolds.
  static CONTEXT = 2; // How many neighbours are shown, whatever the filters say.

  /** `choose(row)` is called when an action in the text is clicked. */
  constructor(choose) {
    this.choose = choose;
    this.pane = byId("text");
  }

  load(collection) {
    this.collection = collection;
  }

  /** Takes the rows that pass the filters. Call `mark` next, which draws the text. */
  setRows(rows) {
    this.rowsBySentence = new Map();
    for (const row of rows) {
      const {index} = row.sentence;
      if (!this.rowsBySentence.has(index)) this.rowsBySentence.set(index, []);
      this.rowsBySentence.get(index).push(row);
    }
    this.isFiltered = rows.length < this.collection.rows.length;
    this.matching = this.collection.sentences.map(({index}) => index).filter(n => this.matches(n));
    this.visible = new Set();
  }

  matches(index) {
    return !this.isFiltered || this.rowsBySentence.has(index);
  }

  /** Shows a row's sentence. With no row, it shows the start of whatever text passes the filters. */
  mark(row) {
    this.chosen = row;
    this.centre = row?.sentence.index ?? 0;
    const wasVisible = this.visible.has(this.centre);
    if (!wasVisible) {
      const place = Math.max(this.matching.indexOf(this.centre), 0);
      const near = this.matching.slice(Math.max(place - Reader.REACH, 0), place + Reader.REACH + 1);
      this.visible = new Set(near);
    }
    for (let index = this.centre - Reader.CONTEXT; row && index <= this.centre + Reader.CONTEXT; index++) {
      if (this.collection.sentences[index]?.document === row.sentence.document) this.visible.add(index);
    }
    this.draw();
    this.scrollToChosen(wasVisible);
  }

  /** It moves the pane alone. `scrollIntoView` would also move the page around it. */
  scrollToChosen(onlyIfHidden) {
    const {pane} = this;
    const sentence = pane.querySelector(".chosen");
    if (!sentence) return;
    const room = pane.clientHeight - sentence.offsetHeight;
    const distance = sentence.offsetTop - pane.scrollTop;
    if (onlyIfHidden && distance >= 0 && distance <= room) return;
    pane.scrollTop = sentence.offsetTop - Math.max(room / 2, 0);
  }

  draw() {
    const {sentences, documents} = this.collection;
    const parts = [];
    let previous = null;
    for (const index of [...this.visible].sort((a, b) => a - b)) {
      const sentence = sentences[index];
      const expected = (previous?.index ?? -1) + 1;
      const isNewDocument = sentence.document !== previous?.document;
      if (index > expected) parts.push(this.gap(expected, index));
      if (isNewDocument && documents.length > 1) parts.push(this.heading(sentence.document));
      if (index > expected || isNewDocument || sentence.opens) {
        parts.push(element("p", {class: sentence.opens, dir: "auto"}));
      }
      parts.at(-1).append(this.sentence(sentence), " ");
      previous = sentence;
    }
    const end = (previous?.index ?? -1) + 1;
    if (end < sentences.length) parts.push(this.gap(end, sentences.length));
    const {scrollTop} = this.pane;
    this.pane.replaceChildren(...parts);
    this.pane.scrollTop = scrollTop;
  }

  heading({cells}) {
    const name = typeof cells.id === "string" ? cells.id : `Document ${cells.id ?? "with no id"}`;
    const kept = this.collection.columns.filter(column => column.isKept && column.name in cells);
    const facts = kept.map(({name}) => `${name}: ${displayed("", cells[name]).slice(0, 60)}`);
    return element("h3", {}, [name, ...facts].join(" · "));
  }

  /** Returns the button that stands for the sentences from `start` up to `end`. */
  gap(start, end) {
    const isAbove = end <= this.centre;
    const unfold = () => {
      const all = Array.from({length: end - start}, (_, n) => start + n);
      const matching = all.filter(index => this.matches(index));
      const wanted = matching.length ? matching : all;
      const nearest = isAbove ? wanted.slice(-Reader.REACH) : wanted.slice(0, Reader.REACH);
      for (const index of nearest) this.visible.add(index);
      const {scrollHeight, scrollTop} = this.pane;
      this.draw();
      // What the user was reading stays where it is.
      if (isAbove) this.pane.scrollTop = scrollTop + this.pane.scrollHeight - scrollHeight;
      this.pane.focus({preventScroll: true});
    };
    const label = counted(end - start, "more sentence");
    return element("button", {type: "button", class: "gap", onclick: unfold}, label);
  }

  sentence(sentence) {
    const characters = Array.from(sentence.text); // Python counts an emoji as one, and so must we.
    if (sentence === this.chosen?.sentence) {
      return element("span", {class: "chosen"}, this.roles(sentence, characters));
    }
    const attributes = sentence.error
      ? {class: "unlabelled", title: `Not labelled: ${sentence.error}`}
      : {class: this.matches(sentence.index) ? "matching" : "filtered-out"};
    return element("span", attributes, this.words(sentence, characters, 0, characters.length));
  }

  /** Returns the chosen sentence in runs, each of which has one role or none. */
  roles(sentence, characters) {
    // One span may lie within another, so the shorter ones are painted over the longer.
    const owners = characters.map(() => null);
    const longestFirst = [...this.chosen.spans].sort((a, b) => b[1] - b[0] - (a[1] - a[0]));
    for (const span of longestFirst) owners.fill(span, span[0], span[1]);
    const runs = [];
    for (let start = 0, end = 0; start < characters.length; start = end) {
      while (end < characters.length && owners[end] === owners[start]) end++;
      const words = this.words(sentence, characters, start, end);
      const isBlank = !characters.slice(start, end).join("").trim();
      runs.push(...(owners[start] && !isBlank ? [this.role(owners[start], words)] : words));
    }
    return runs;
  }

  /** The markup is that of frames.html, which `predict`'s page uses too. */
  role([, , colour, name], words) {
    const span = byId("span").content.firstElementChild.cloneNode(true);
    span.classList.add(colour);
    span.lastElementChild.textContent = name;
    span.prepend(...words);
    return span;
  }

  /** Returns a stretch of a sentence, with its pronouns explained and its other actions marked. */
  words(sentence, characters, start, end) {
    const text = (from, to) => characters.slice(from, to).join("");
    const isChosen = sentence === this.chosen?.sentence;
    const pronouns = (sentence.pronouns ?? []).map(([from, to, name]) => {
      const referent = isChosen && element("span", {class: "referent"}, `[${name}]`);
      const word = element("span", {class: "pronoun", title: name}, text(from, to));
      return [from, to, [word, referent || ""]];
    });
    const others = (this.rowsBySentence.get(sentence.index) ?? []).filter(row => row !== this.chosen);
    const actions = others.map(row => {
      const [from, to] = row.spans.at(-1);
      return [from, to, [element("span", {class: "verb", onclick: () => this.choose(row)}, text(from, to))]];
    });
    const nodes = [];
    let position = start;
    for (const [from, to, marked] of [...pronouns, ...actions].sort((a, b) => a[0] - b[0])) {
      if (from < position || to > end) continue;
      nodes.push(text(position, from), ...marked);
      position = to;
    }
    return [...nodes, text(position, end)];
  }
}
