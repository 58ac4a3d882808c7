"""Names the model that another is fine-tuned from, and finds its licence, for the model card."""

import re
from pathlib import Path

from lisa_tf.storage import hub
from lisa_tf.storage.finding import BUNDLED_FOLDERS

BUNDLED_LICENSE = "cc-by-sa-4.0"

_LICENSE = re.compile(r"(?m)^license:\s*(?:-\s*)?['\"]?([\w.+-]+)")
_WITHIN_A_RUN = re.compile(
    r"(/student)?(/(best|checkpoints)/step-\d+|(/export)?/\d+/assets\.extra/lisa_tf)$"
)


def describe_base(folder: Path) -> dict[str, str]:
    """Returns a saved model's "name", and its "license" as the Hub writes it ("" if unknown).

    A local model goes by the name of its folder alone, since the card may be published.
    """
    folder = folder.resolve()
    for name, bundled in BUNDLED_FOLDERS.items():
        if folder == bundled.resolve():
            return {"name": name, "license": BUNDLED_LICENSE}
    name = hub.name_of(folder) or Path(_WITHIN_A_RUN.sub("", folder.as_posix())).name
    return {"name": name, "license": _license_in(folder / "README.md")}


def _license_in(card: Path) -> str:
    """A card begins with its metadata, between two lines of `---`."""
    text = card.read_text("utf-8-sig", errors="replace") if card.is_file() else ""
    found = _LICENSE.search(text.split("\n---")[0]) if text.startswith("---") else None
    return found[1] if found else ""
