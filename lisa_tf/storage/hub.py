"""Packed models on the Hugging Face Hub: `hf://OWNER/NAME`, with any `@REVISION`."""

import re
from functools import cache
from pathlib import Path

from lisa_tf.checksums import CHECKSUMS
from lisa_tf.errors import ModelError
from lisa_tf.files import read_json
from lisa_tf.storage.linker_files import LINKER
from lisa_tf.storage.saved import ASSETS, LIGHT, MANIFEST, WEIGHTS

SCHEME = "hf://"

_NAME = re.compile(rf"{SCHEME}(\w[\w.-]*/[\w.-]+)(?:@(.+))?")
_CACHED = re.compile(r".*/models--(.+?)--(.+)/snapshots/(\w+)")
_TIMEOUT, _TIMEOUT_IF_CACHED = 30, 5  # Seconds to wait for the Hub's first answer.


@cache
def fetch(name: str) -> Path:
    """Returns a model's folder in the Hub's cache. If the Hub fails, what is cached will do."""
    if not (match := _NAME.fullmatch(name)):
        raise ModelError("this is not the name of a model", "Write hf://OWNER/NAME.", name)
    try:
        import huggingface_hub
    except ImportError as error:
        raise ModelError(
            "this needs the Hub's client", "Run `pip install huggingface-hub`.", name
        ) from error
    repository, revision = match[1], match[2]
    cached = huggingface_hub.try_to_load_from_cache(repository, CHECKSUMS, revision=revision)
    folder = Path(cached).parent if isinstance(cached, str) else None
    wanted = [MANIFEST, WEIGHTS, CHECKSUMS, "README.md", f"{LIGHT}/*", f"{LINKER}/*"]
    try:
        # `snapshot_download` starts with this same request, but would wait for it without end.
        timeout = _TIMEOUT_IF_CACHED if folder else _TIMEOUT
        huggingface_hub.model_info(repository, revision=revision, timeout=timeout)
        folder = Path(
            huggingface_hub.snapshot_download(repository, revision=revision, allow_patterns=wanted)
        )
    except Exception as error:  # It raises its HTTP client's errors as well as its own.
        if folder is None or not (folder / WEIGHTS).exists():
            cure = "Check the name and the network. For a private model, run `hf auth login`."
            raise ModelError(f"cannot download it ({reason_of(error)})", cure, name) from error
    if not (folder / MANIFEST).exists():
        raise ModelError("this is no model of lisa_tf", "Upload what `lisa pack` wrote.", name)
    if any(file.startswith(f"{ASSETS}/") for file in read_json(folder / CHECKSUMS)):
        cure = "If you trust it, download it yourself and pass its folder."
        raise ModelError("the model holds a TensorFlow graph, which is a program", cure, name)
    return folder


def name_of(folder: Path) -> str | None:
    """Returns the name, with its commit, of a folder that `fetch` returned."""
    match = _CACHED.fullmatch(folder.as_posix())
    return f"{SCHEME}{match[1]}/{match[2]}@{match[3]}" if match else None


def reason_of(error: Exception) -> str:
    """Returns the first line of an error of the Hub's client."""
    return (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
