// The served page: takes a text or a file, has the server label it, and opens the workspace.
"use strict";

const settings = byId("ask").dataset;
const workspace = new Workspace();
const card = new FileCard(settings.tableSuffixes.split(" "));
let results = null; // The collection of the latest request, if that succeeded.
let running = null; // The AbortController of the request under way.

function showResults(areShown) {
  byId("start").hidden = areShown;
  byId("workspace").hidden = !areShown;
  byId("subject").textContent = areShown ? results.describe() : "";
  byId("switch").hidden = !results;
  byId("switch").textContent = areShown ? "New text" : "Back to the table";
}

function say(text, isFailure = false) {
  byId("message").textContent = text;
  byId("message").className = isFailure ? "failure" : "";
}

/** `share` is from 0 to 1, or `null` while it is unknown. */
function showProgress(share) {
  const bar = byId("busy").querySelector("progress");
  if (share === null) bar.removeAttribute("value");
  else bar.value = share;
  byId("stage").textContent = share === null ? "Reading…" : `Finding events… ${Math.floor(100 * share)}%`;
}

function showBusy(isBusy) {
  byId("busy").hidden = !isBusy;
  byId("idle").hidden = isBusy;
  byId("draft").readOnly = byId("file").inert = isBusy;
  byId(isBusy ? "cancel" : "find").focus();
}

/** Makes one request, in place of any that is under way. Returns whether it succeeded. */
async function run(route, parameters, blob, onMessage) {
  running?.abort();
  const request = (running = new AbortController());
  results = null; // They are another text's, and must not be seen again, whatever happens now.
  showResults(false);
  say("");
  showProgress(null);
  showBusy(true);
  try {
    if (!blob.size) throw new Failure("The file is empty.");
    if (blob.size > Number(settings.maxBytes)) {
      const limit = `${settings.maxBytes / 1e6} MB`;
      throw new Failure(`This page takes up to ${limit}. Split the file, or use the command “lisa events”.`);
    }
    const timeout = Number(settings.timeoutSeconds);
    await send(route, parameters, blob, {signal: request.signal, timeout, onMessage});
    return !request.signal.aborted;
  } catch (error) {
    if (running === request) {
      say(request.signal.aborted ? "Cancelled." : error.message, !request.signal.aborted);
    }
    return false;
  } finally {
    if (running === request) showBusy(false);
  }
}

async function findEvents() {
  if (card.needsColumns) return readColumns();
  const text = byId("draft").value;
  if (!card.file && !text.trim()) {
    say("Paste some text, choose a file, or try a sample.");
    return byId("draft").focus();
  }
  let collection;
  const onMessage = message => {
    if (message.table) collection = new Collection(message.table);
    else if (message.document) collection.add(message.document);
    else showProgress(message.progress);
  };
  const [parameters, blob] = card.file ? [card.parameters(), card.file] : [[], new Blob([text])];
  if (!(await run("events", parameters, blob, onMessage))) return;
  if (!card.isTable) card.show(null); // A table stays, in case another of its columns is wanted.
  results = collection;
  showResults(true);
  workspace.load(collection);
  scrollTo(0, 0);
  byId("count").focus({preventScroll: true});
}

async function readColumns() {
  let columns;
  card.showColumns(null);
  const onMessage = message => (columns ??= message.columns);
  if (!(await run("columns", card.parameters(), card.file, onMessage))) return;
  card.showColumns(columns);
  if (columns.length > 1) byId("file-columns").querySelector(":checked").focus();
  else await findEvents();
}

function openFile(file) {
  card.show(file);
  findEvents();
}

byId("ask").onsubmit = event => {
  event.preventDefault();
  findEvents();
};
byId("draft").onkeydown = event => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) findEvents();
};
byId("cancel").onclick = () => running.abort();
byId("switch").onclick = () => showResults(byId("workspace").hidden);
byId("encoding").onchange = () => card.isTable && readColumns();
byId("choose-file").onclick = () => byId("picker").click();
byId("picker").onchange = ({target}) => {
  if (target.files.length) openFile(target.files[0]);
  target.value = ""; // So that the same file can be chosen again.
};
byId("remove-file").onclick = () => {
  card.show(null);
  say("");
  byId("draft").focus();
};
for (const button of byId("samples").children) {
  button.onclick = () => openFile(new File([button.dataset.text], button.dataset.name));
}

// A file may be dropped anywhere on the page.
const hasFiles = event => event.dataTransfer.types.includes("Files");
addEventListener("dragover", event => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  byId("drop-hint").hidden = false;
});
addEventListener("dragleave", () => (byId("drop-hint").hidden = true));
addEventListener("drop", event => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  byId("drop-hint").hidden = true;
  const {files} = event.dataTransfer;
  if (files.length === 1) return openFile(files[0]);
  showResults(false);
  say("Drop one file at a time. The command “lisa events” reads many at once.", true);
});

// The draft survives a reload. The browser keeps it for this tab alone.
try {
  byId("draft").value ||= sessionStorage.getItem("draft") ?? "";
  addEventListener("pagehide", () => {
    sessionStorage.removeItem("draft"); // If the new one is too large, the old must not return.
    sessionStorage.setItem("draft", byId("draft").value);
  });
} catch {
  // The browser's settings forbid storage.
}
