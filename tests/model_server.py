"""A double of TF Serving's REST API on loopback, after its api_rest.md and batching_session.cc."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np

PATH = re.compile(r"/v1/models/([^/:]+)(?:/versions/(\d+))?:predict")
TYPES = {3: int, 7: str, 10: bool}


class RefusalError(Exception):
    """Holds a status and a message."""


def predict(server, path, body):
    if not (match := PATH.fullmatch(path)):
        raise RefusalError(400, f"Malformed request: POST {path}")
    if match[1] != "lisa" or match[2] not in (None, "1"):
        raise RefusalError(404, f"Servable not found for request: Latest({match[1]})")
    name = body.get("signature_name", "serving_default")
    if name not in server.runtime.signatures:
        raise RefusalError(400, f'Serving signature name: "{name}" not found in signature def')
    ends = server.runtime.signatures[name].inputs
    given = body.get("inputs", body.get("instances"))
    if "instances" in body and len(ends) > 1:
        given = {key: [row[key] for row in given] for key in given[0]}
    given = given if isinstance(given, dict) else dict.fromkeys(ends, given)
    if set(given) != set(ends):
        raise RefusalError(400, "inputs do not match the signature")
    arrays = {key: np.array(values, object) for key, values in given.items()}
    for key, array in arrays.items():
        # The real one would fail the other requests of this batch too, so no client may send it.
        server.has_seen_empty |= not array.size
        if not array.size or any(type(value) is not TYPES[ends[key].dtype] for value in array.flat):
            raise RefusalError(400, f"{key} is empty, ragged or not of expected type")
    [size] = {len(array) for array in arrays.values()}
    if size > server.limit:
        raise RefusalError(400, f"Task size {size} is larger than maximum input batch size")
    outputs = server.runtime(name, **{key: batched(array) for key, array in arrays.items()})
    assert {len(rows) for rows in outputs.values()} == {size + 1}
    if "instances" in body:
        return {"predictions": [{k: rows[n] for k, rows in outputs.items()} for n in range(size)]}
    outputs = {key: rows[:size] for key, rows in outputs.items()}
    return {"outputs": outputs if len(outputs) > 1 else outputs.popitem()[1]}


def batched(array):
    """Pads with the first element, as for a longer request, and adds a row for that request."""
    padded = np.full([len(array) + 1, *(n + 3 for n in array.shape[1:])], array.flat[0], object)
    padded[tuple(map(slice, array.shape))] = array
    return padded.tolist()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body)
        self.server.paths.add(self.path)
        try:
            self.server.before(body)
            status, reply = 200, predict(self.server, self.path, body)
        except RefusalError as refusal:
            status, reply = refusal.args[0], {"error": refusal.args[1]}
        except ConnectionError:
            return
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply, ensure_ascii=False).encode())

    def log_message(self, *_):
        pass


@contextmanager
def serve(runtime, limit):
    """Yields a server. Its `before` sees each request first, and may delay or refuse it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.runtime, server.limit, server.requests = runtime, limit, []
        server.paths, server.has_seen_empty = set(), False
        server.before = lambda body: None
        server.url = f"http://127.0.0.1:{server.server_port}/v1/models/lisa"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
    assert not server.has_seen_empty
