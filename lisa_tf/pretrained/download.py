"""Downloads from the Hugging Face Hub, into its cache in the user's home."""

from pathlib import Path

import huggingface_hub

from lisa_tf.errors import ModelError
from lisa_tf.storage.hub import reason_of


def download(repository: str, name: str, cure: str) -> Path:
    """Returns a file of a repository. It is fetched once, with a progress bar."""
    try:
        cached = huggingface_hub.try_to_load_from_cache(repository, name)
        if not isinstance(cached, str):
            cached = huggingface_hub.hf_hub_download(repository, name)
    except Exception as error:  # The library also lets its HTTP client's errors through.
        cause = f"cannot download {name} of {repository} from Hugging Face ({reason_of(error)})"
        raise ModelError(cause, cure) from error
    return Path(cached)
