// The filters of `predict`'s page.
"use strict";

const sentences = [...document.querySelectorAll(".sentence")].map(form => ({
  form,
  frames: [...form.querySelectorAll("label")].map(label => ({
    label,
    terms: label.dataset.terms.split("|"),
    roles: label.dataset.roles.split(" ").filter(Boolean),
  })),
}));
const headings = [...document.querySelectorAll("h2.document")];

function applyFilters() {
  const [terms, role] = [searchTerms(byId("lemma").value), byId("role").value];
  const matches = frame =>
    (!terms.length || terms.some(term => frame.terms.includes(term))) &&
    (!role || frame.roles.includes(role));
  for (const {form, frames} of sentences) {
    for (const frame of frames) frame.label.hidden = !matches(frame);
    const buttons = frames.filter(matches).map(frame => frame.label.control);
    if (buttons.length && !buttons.some(button => button.checked)) buttons[0].checked = true;
    form.hidden = Boolean(terms.length || role) && !buttons.length;
  }
  // One document needs no heading, and nor does one whose sentences are all filtered out.
  for (const heading of headings) {
    let next = heading.nextElementSibling;
    while (next?.matches(".sentence[hidden]")) next = next.nextElementSibling;
    heading.hidden = headings.length === 1 || !next?.matches(".sentence");
  }
  const shown = sentences.filter(({form}) => !form.hidden).length;
  byId("count").value = `${formatNumber(shown)} of ${counted(sentences.length, "sentence")}`;
}

const roles = new Set(sentences.flatMap(({frames}) => frames.flatMap(frame => frame.roles)));
byId("role").append(...[...roles].sort().map(role => new Option(role)));
byId("lemma").oninput = byId("role").onchange = applyFilters;
applyFilters();
