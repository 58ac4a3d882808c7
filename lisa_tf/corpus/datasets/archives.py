"""Gets some files of a public repository: from a folder, an archive, or GitHub."""

import re
import shutil
import tarfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import pooch

from lisa_tf.corpus.datasets.places import cache_folder
from lisa_tf.errors import CorpusError

MAX_BYTES = 500_000_000


@dataclass(frozen=True)
class Source:
    """A repository at one commit.

    Attributes:
        flag: The flag that passes a local copy.
        wanted: Matches the paths that are needed. It must never match "..".
        landmark: A folder that every copy has, by which a wrong path is noticed.
    """

    repository: str
    commit: str
    flag: str
    wanted: str
    landmark: str

    @property
    def url(self) -> str:
        """Where its archive is."""
        return f"https://github.com/{self.repository}/archive/{self.commit}.tar.gz"

    def open(self, path: Path | None, scratch: Path) -> Path:
        """Returns the root of a copy, having unpacked an archive into `scratch`."""
        path = path or self._download()
        root = path if path.is_dir() else self._unpack(path, scratch)
        if not (root / self.landmark).is_dir():
            raise CorpusError(f"there is no {self.landmark} in it", self._cure, path)
        return root

    @property
    def _cure(self) -> str:
        return f"Fetch {self.url}, and pass it or its unpacked folder with {self.flag}."

    def _download(self) -> Path:
        try:
            # GitHub's archives have no stable checksum, so only the commit is pinned.
            name = f"{self.commit}.tar.gz"
            return Path(pooch.retrieve(self.url, None, name, cache_folder(), progressbar=True))
        except OSError as error:
            cause = f"cannot download {self.repository} ({type(error).__name__})"
            raise CorpusError(cause, self._cure) from error

    def _unpack(self, path: Path, scratch: Path) -> Path:
        """Extracts only regular files with wanted names, so that all lands within `scratch`."""
        size = 0
        try:
            with tarfile.open(path, "r|*") as archive:
                for member in archive:
                    match = re.search(f"(?:^|/)({self.wanted})$", member.name)
                    if not (match and member.isfile() and (content := archive.extractfile(member))):
                        continue
                    if (size := size + member.size) > MAX_BYTES:
                        cause = f"it unpacks past the limit of {MAX_BYTES:,} bytes"
                        raise CorpusError(cause, self._cure, path)
                    (scratch / match[1]).parent.mkdir(parents=True, exist_ok=True)
                    with (scratch / match[1]).open("wb") as file:
                        shutil.copyfileobj(content, file)
        except (tarfile.TarError, EOFError, zlib.error) as error:
            raise CorpusError(f"this is no whole archive ({error})", self._cure, path) from error
        return scratch
