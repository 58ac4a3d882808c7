"""Turns what earlier releases saved into the current format, as it is read.

This is the only module that knows of older formats. Its functions are pure: no file is changed.

Format 1   The first.
Format 2   Adds settings to some classes, borrowed weights, and a second hash to checkpoints.
Format 3   Adds further tasks ("extras") and the models that one was fine-tuned from. A checkpoint
           has a single hash of its data, and says which format it has.

To change the format, raise `FORMAT_VERSION`, and add a function to `_MANIFEST_STEPS`.
"""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Protocol

from lisa_tf.corpus.sentence import Sentence

FORMAT_VERSION = 3

Record = dict[str, Any]

# What a class of format 1 did, written as the settings that format 2 added to it.
_ADDED_IN_FORMAT_2: dict[str, Record] = {
    "Decoding": {"min_confidence": 0.0, "own_roles": False, "unique_roles": False},
    "Flagship": {"lexicon": None, "straight_quotes": True},
    "Transformer": {"frozen_layers": 0, "piece_dropout": 0.0},
}
_OLD_HASHES = "format-2"


def upgrade_manifest(manifest: Record) -> Record:
    """Returns the `model.json` of any format as the current one would have it."""
    for version in range(manifest["format"], FORMAT_VERSION):
        manifest = {**_MANIFEST_STEPS[version](manifest), "format": version + 1}
    return manifest


def _manifest_1_to_2(manifest: Record) -> Record:
    def add_settings(name: str, settings: Record) -> Record:
        return {**_ADDED_IN_FORMAT_2.get(name, {}), **settings}

    return {**manifest, "model": _map_settings(manifest["model"], add_settings)}


def _manifest_2_to_3(manifest: Record) -> Record:
    def add_extras(name: str, settings: Record) -> Record:
        return {"extras": [], **settings} if name == "Labels" else settings

    return {
        **manifest,
        "columns": {"word_extras": {}, "frame_extras": {}, **manifest["columns"]},
        "base_models": [],
        "model": _map_settings(manifest["model"], add_extras),
    }


_MANIFEST_STEPS = {1: _manifest_1_to_2, 2: _manifest_2_to_3}


def _map_settings(config: Any, change: Callable[[str, Record], Record]) -> Any:
    """Returns a Keras config with `change(class_name, settings)` applied to each object in it."""
    if isinstance(config, list):
        # Lists of strings, such as vocabularies, are long and hold no objects.
        is_nested = bool(config) and isinstance(config[0], dict)
        return [_map_settings(item, change) for item in config] if is_nested else config
    if not isinstance(config, dict):
        return config
    mapped = {key: _map_settings(value, change) for key, value in config.items()}
    if "class_name" in mapped:
        mapped["config"] = change(mapped["class_name"], mapped["config"])
    return mapped


def upgrade_light_form(description: Record) -> Record:
    """Returns the description of a light form as the current version would have it."""
    return {**description, "heads": []} if description["version"] == 1 else description


class RunData(Protocol):
    """The data that a run is being resumed on; see `lisa_tf.training.data.TrainingData`."""

    fingerprint: str

    def hashed_parts(self) -> Sequence[tuple[Any, Iterable[Sentence]]]:
        """Returns the training sentences, dev and each source, with that source's schedule."""


def upgrade_progress(progress: Mapping[str, Any], data: RunData | None = None) -> Record:
    """Returns the `progress.json` of any format as the current one would have it.

    One hash cannot be computed from another. So if `data` has the hashes that an older checkpoint
    recorded, the result has its fingerprint; and otherwise, one that no data has.
    """
    if "format" in progress:
        return {**progress, "format": FORMAT_VERSION}
    upgraded = {**progress, "format": FORMAT_VERSION, "data": _OLD_HASHES}
    details = upgraded.pop("details", None)  # Format 1 has none.
    if data:
        sentences_now, details_now = _hashes_of_format_2(data)
        if progress["data"] == sentences_now and details in (None, details_now):
            upgraded["data"] = data.fingerprint
    return upgraded


def _hashes_of_format_2(data: RunData) -> tuple[str, str]:
    """Returns the hash of the training and dev sentences, and that of rolesets and sources."""
    main, details = hashlib.sha256(), hashlib.sha256()
    for schedule, sentences in data.hashed_parts():
        digest = details if schedule else main
        if schedule:
            details.update(ascii(schedule).encode())
        for s in sentences:
            frames = [(frame.predicate, frame.tags) for frame in s.frames or ()]
            digest.update(ascii((s.words, s.pos, s.heads, s.relations, frames)).encode())
            rolesets = [frame.roleset for frame in s.frames or ()]
            details.update(ascii((rolesets, s.undecided, s.known_heads)).encode())
        digest.update(b"\n")
    return main.hexdigest(), details.hexdigest()
