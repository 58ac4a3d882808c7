"""`hf://`, against a stand-in for the Hub on loopback."""

import hashlib
import json
import os
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import support

COMMIT = "c" * 40
FETCH = """if True:
    from lisa_tf.storage import hub
    hub._TIMEOUT_IF_CACHED = 0.2
    print((hub.fetch("hf://me/roles@v1") / "model.json").exists())
"""


class Hub(BaseHTTPRequestHandler):
    """Serves `server.files` as the revisions main and v1 of me/roles."""

    def do_HEAD(self):
        self.server.paths.append(path := self.path.partition("?")[0])
        if self.server.failure:
            return self.server.failure(self)
        files, body = self.server.files, None
        if re.fullmatch(rf"/api/models/me/roles(/revision/(main|v1|{COMMIT}))?", path):
            siblings = [{"rfilename": name} for name in files]
            body = json.dumps({"id": "me/roles", "sha": COMMIT, "siblings": siblings}).encode()
        elif path.startswith("/api/models/me/roles/tree/"):
            entries = (
                {"type": "file", "path": n, "size": len(b), "oid": oid(b)} for n, b in files.items()
            )
            body = json.dumps(list(entries)).encode()
        elif path.startswith("/me/roles/resolve/"):
            body = files.get(path.split("/", 5)[5])
        self.send_response(404 if body is None else 200)
        body = body or b""
        for name, value in (
            ("X-Repo-Commit", COMMIT),
            ("ETag", oid(body)),
            ("Content-Length", len(body)),
        ):
            self.send_header(name, value)
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD() or b"")

    def log_message(self, *_):
        pass


def oid(content):
    return hashlib.sha1(b"blob %d\0%s" % (len(content), content)).hexdigest()


def test_a_packed_model_is_fetched_without_any_code_and_then_works_offline(trained, tmp_path):
    packed = tmp_path / "packed"
    support.lisa("pack", trained, packed)
    assert "library_name: lisa_tf" in (packed / "README.md").read_text()
    expected = support.lisa("predict", "Mia fed the cat.", "--model", packed).stdout
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    found = (path for path in packed.rglob("*") if path.is_file())
    server.files = {path.relative_to(packed).as_posix(): path.read_bytes() for path in found}
    server.files["model.py"], server.paths, server.failure = b"raise SystemExit", [], None
    settings = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    settings |= {"HF_HOME": str(tmp_path), "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}"}

    def predict(name):
        command = [sys.executable, "-m", "lisa_tf", "predict", "Mia fed the cat.", "--model", name]
        return subprocess.run(command, env=settings, capture_output=True, text=True)

    with server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        assert predict("hf://me/roles@v1").stdout == expected
        refused = predict("hf://me/nothing")
        # A proxy that refuses, and then a Hub that never answers.
        released = threading.Event()
        for server.failure in (lambda hub: hub.send_error(403), lambda _: released.wait() and None):
            assert support.python(FETCH, env=settings, timeout=100) == "True\n"
        released.set()
        server.shutdown()
    assert (refused.returncode, "cannot download it" in refused.stderr) == (2, True)
    assert not any(path.endswith(".py") for path in server.paths)
    assert predict("hf://me/roles@v1").stdout == expected
    assert "hf://OWNER/NAME" in support.refusal("predict", "Hi", "--model", "hf://roles")
