// Small helpers for all pages. The scripts are plain ones, not modules, since they are written
// into a single file. So what one declares at its top level, those after it can use.
"use strict";

const byId = id => document.getElementById(id);

/** Makes an element. A string among its children becomes text, and is never read as HTML. */
function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made[name] = value;
    else if (value != null) made.setAttribute(name, value);
  }
  made.append(...children.flat().filter(child => child != null && child !== false));
  return made;
}

const formatNumber = number => number.toLocaleString("en");

/** Returns "1 event", or "1,200 events". */
const counted = (count, noun) => `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Returns text as it is compared in a search. */
const folded = text => text.toLowerCase().replaceAll("’", "'").replace(/[\s_]+/g, " ").trim();

/** Returns the alternatives in a search: "Bought, sell" has two. */
const searchTerms = query => query.split(",").map(folded).filter(Boolean);
