"""Runs, exports and caches are written to the local file system only."""

import os
import re

from lisa_tf.errors import ConfigError
from lisa_tf.files import StrPath

# `Path` turns "gs://a" into "gs:/a". A single letter is a Windows drive.
_URL = re.compile(r"[A-Za-z][\w+.-]+:/")


def refuse_url(path: StrPath | None) -> None:
    """Refuses `gs://bucket/run` and the like, which Python would take for a folder named `gs:`."""
    if path is not None and _URL.match(os.fspath(path)):
        cure = "Name a local or a mounted path, and copy the result afterwards."
        raise ConfigError("this is a URL, and only local paths can be written to", cure, path)
