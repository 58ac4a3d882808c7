// Calls the routes in server/page_routes.py, and turns each way of failing into a plain message.
"use strict";

/** A failure whose message is fit to show. */
class Failure extends Error {}

const SLOWEST_UPLOAD = 50_000; // Bytes a second. Nothing can be heard while a file is being sent.

/**
 * Sends a Blob, and calls `onMessage` with each object in the answer.
 * It throws a Failure, unless `signal` cancelled it. The server reports several times a second,
 * so `timeout` seconds of silence mean that it hangs.
 */
async function send(route, parameters, blob, {signal, timeout, onMessage}) {
  const silence = new AbortController();
  let timer;
  const expectWithin = seconds => {
    clearTimeout(timer);
    timer = setTimeout(() => silence.abort(), 1000 * seconds);
  };
  const body = await blob.arrayBuffer().catch(() => {
    throw new Failure("The file cannot be opened. It may be a folder, or have changed: choose it again.");
  });
  let response;
  try {
    expectWithin(timeout + blob.size / SLOWEST_UPLOAD);
    response = await fetch(`page/${route}?${new URLSearchParams(parameters)}`, {
      method: "POST",
      headers: {"Content-Type": "application/octet-stream"},
      body,
      signal: AbortSignal.any([signal, silence.signal]),
    });
    if (!response.ok) throw new Failure(await explainRefusal(response));
    for await (const line of linesOf(response)) {
      expectWithin(timeout);
      const message = JSON.parse(line);
      if (message.error) throw new Failure(message.error);
      if (message.end) return;
      onMessage(message);
    }
    throw new Error("The answer has no end.");
  } catch (error) {
    if (error instanceof Failure || signal.aborted) throw error;
    if (silence.signal.aborted) {
      throw new Failure(`The server has not answered for ${counted(timeout, "second")}. Try again, or restart it.`);
    }
    throw new Failure(
      response
        ? "The server's answer broke off before it was complete. Check that it is running, and try again."
        : "The server cannot be reached. Check that “lisa serve” is running, and try again.",
    );
  } finally {
    clearTimeout(timer);
  }
}

async function explainRefusal(response) {
  const {status} = response;
  const error = await response.json().then(reply => reply.error, () => null);
  if (typeof error === "string") return `The server refused: ${error}`;
  if (status === 413) return "A proxy in front of the server refused so large a text. Split it.";
  const cause = status >= 502 ? "is not available behind its proxy" : "could not answer";
  return `The server ${cause} (HTTP ${status}). Try again in a moment.`;
}

async function* linesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = piece.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    yield* lines;
  }
}
