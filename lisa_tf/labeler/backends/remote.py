"""A backend that calls an export in TF Serving, over REST and without TensorFlow."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import urllib3

from lisa_tf.corpus.formats.bio import Columns
from lisa_tf.corpus.sentence import Offsets
from lisa_tf.errors import ServerError
from lisa_tf.features.abilities import Abilities
from lisa_tf.features.batch import Batch
from lisa_tf.labeler.backends.protocol import MAX_REQUEST_ITEMS, to_inputs
from lisa_tf.labeler.linkers.served import ServedLinker

_URL = re.compile(r"https?://[^/?#@]+(/[^?#]*)?/v1/models/[^/:?#]+(/(versions|labels)/[^/:?#]+)?")
_CHARACTERS = 100_000  # The most text to tokenize in one request.
_BUSY = (429, 502, 503, 504)
_CURES = {
    400: "Serve what `lisa export` writes, with its batching.config; export an older model again.",
    404: "Check the model's name and version in the URL, and that the server has loaded it.",
    **dict.fromkeys(_BUSY, "It is busy or starting. Try again, or give it more cores."),
    504: "TF Serving gives up on a REST call after 30 seconds. Give it more cores, call it with "
    "fewer requests at a time, or raise its --rest_api_timeout_in_ms.",
}


class ServerBackend:
    """Calls the signatures `describe`, `find_words` and `annotated`.

    Args:
        url: Such as `http://localhost:8501/v1/models/lisa`, with any `/versions/N`.
        timeout: The seconds to wait for one answer.
        retries: How often to ask again after a lost connection, a timeout or a busy server.
        connections: How many to keep open.

    Attributes:
        columns: The layout of the files that the model was trained on.
        linker: What calls its entity linker, if it has one.
    """

    def __init__(self, url: str, timeout: float, retries: int, connections: int) -> None:
        self._url = url.rstrip("/").removesuffix(":predict")
        if re.fullmatch(r"https?://[^/?#@]+", self._url):
            self._url += "/v1/models/lisa"  # `lisa serve` answers to any name.
        if not _URL.fullmatch(self._url):
            cure = "Write it like http://localhost:8000, or http://localhost:8501/v1/models/lisa."
            raise ServerError("this is not the address of a served model", cure, url)
        self._timeout = timeout
        retry = urllib3.Retry(
            retries,
            allowed_methods=["POST"],
            status_forcelist=_BUSY,
            backoff_factor=0.5,
            raise_on_status=False,
            respect_retry_after_header=False,
        )
        self._pool = urllib3.PoolManager(maxsize=connections, retries=retry, timeout=timeout)
        description = self._predict("describe", {"text": [""]})
        self.abilities = Abilities(**json.loads(description["abilities"][0]))
        self.columns = Columns(**json.loads(description["columns"][0]))
        linker = json.loads(description.get("linker", ["null"])[0])
        self.linker = linker and ServedLinker(self.call, linker)

    def find_words(self, texts: Sequence[str]) -> list[Offsets]:
        """Returns the start and end of each word of each text."""
        rows = []
        for part in _in_requests(texts):
            rows += self._predict("find_words", {"text": part})["spans"]
        pairs = (re.findall(r"(\d+)-(\d+)", row) for row in rows)
        return [tuple((int(start), int(end)) for start, end in row) for row in pairs]

    def __call__(self, batch: Batch) -> dict[str, np.ndarray]:
        if not batch.words.size:
            # An empty tensor would fail every request that the server batches it with.
            raise ServerError("the batch has no words", "Leave out empty sentences.", self._url)
        return self.call("annotated", to_inputs(batch))

    def call(self, signature: str, inputs: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        """Returns the outputs of any signature, as TensorFlow would."""
        lists = {name: values.tolist() for name, values in inputs.items()}
        return {name: _to_array(v) for name, v in self._predict(signature, lists).items()}

    def _predict(self, signature: str, inputs: dict[str, Any]) -> dict[str, Any]:
        body = {"signature_name": signature, "inputs": inputs}
        try:
            response = self._pool.request("POST", f"{self._url}:predict", json=body, redirect=False)
        except urllib3.exceptions.HTTPError as error:
            raise self._explain(getattr(error, "reason", error)) from error
        try:
            reply = dict(response.json())
        except (ValueError, TypeError):
            reply = {}
        if response.status == 200 and isinstance(reply.get("outputs"), dict):
            return reply["outputs"]
        if "error" in reply:
            cause = f"the server answered {response.status}: {str(reply['error'])[:300]}"
            cure = _CURES.get(response.status, "See the server's log.")
            raise ServerError(cause.rstrip(". "), cure, self._url)
        cause = f"the answer ({response.status}) is not TF Serving's"
        raise ServerError(cause, "Check the host and the port.", self._url)

    def _explain(self, reason: Exception) -> ServerError:
        if isinstance(reason, urllib3.exceptions.ReadTimeoutError):
            cause = f"the server gave no answer within {self._timeout:g} seconds"
            return ServerError(cause, "Allow more with --timeout, or check its load.", self._url)
        cure = "Check that it is running, and that the port is its --rest_api_port, not gRPC's."
        cause = f"cannot talk to the server ({reason.__cause__ or reason})"
        return ServerError(cause, cure, self._url)


def _in_requests(texts: Sequence[str]) -> Iterator[list[str]]:
    """Yields non-empty lists of texts, each small enough to tokenize before a server times out."""
    part: list[str] = []
    for text in texts:
        if part and (len(part) == MAX_REQUEST_ITEMS or sum(map(len, [*part, text])) > _CHARACTERS):
            yield part
            part = []
        part.append(text)
    if part:
        yield part


def _to_array(rows: list[Any]) -> np.ndarray:
    """Returns the array that TensorFlow would: strings as bytes, and numbers in 32 bits."""
    array = np.array(rows, object)
    if array.size and isinstance(array.flat[0], str):
        return np.frompyfunc(str.encode, 1, 1)(array)
    return array.astype(np.float32 if array.size and isinstance(array.flat[0], float) else np.int32)
