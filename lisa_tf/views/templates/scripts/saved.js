// Starts the page that `lisa events --format html` writes, from the JSON that is in it.
"use strict";

const collection = new Collection(JSON.parse(byId("table").textContent));
for (const script of document.querySelectorAll("script.document")) {
  collection.add(JSON.parse(script.textContent));
}
byId("subject").textContent = collection.describe();
byId("workspace").hidden = false;
new Workspace().load(collection);
