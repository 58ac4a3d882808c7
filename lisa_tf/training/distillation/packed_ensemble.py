"""An ensemble of packed models on the light runtime, which is quicker than TensorFlow."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from lisa_tf.decoding.light.roles import RoleDecoder
from lisa_tf.features.batch import Batch
from lisa_tf.features.light.words import Arrays
from lisa_tf.labeler.backends.light import Encoded, LightBackend
from lisa_tf.storage.light_form import has_light_form, read_form
from lisa_tf.storage.saved import read_manifest


def can_run_packed(members: Sequence[Path]) -> bool:
    """Whether all have a light form, find their own predicates and trees, and share labels."""
    if not all(map(has_light_form, members)):
        return False
    abilities = [read_manifest(member)["abilities"] for member in members]
    forms = [read_form(member).description for member in members]
    labels = {(*form["decoder"]["tags"], *form["relations"]) for form in forms}
    return len(labels) == 1 and all(one["parses"] and one["finds_predicates"] for one in abilities)


class PackedEnsemble(LightBackend):
    """Averages its members' scores of predicates, arcs, relations and roles, as `Ensemble` does.

    All members' roles read the one tree that the averaged arcs give. The POS tags and the rolesets
    are the first member's. A member that is listed twice counts twice, but runs once.
    """

    def __init__(self, members: Sequence[Path]) -> None:
        counts = Counter(members)
        first, *others = counts
        super().__init__(first, with_scores=True)
        self._others = list(map(LightBackend, others))
        self._weights = np.array(list(counts.values()), np.float32)
        self.decoder = _mean_decoder([read_form(one).description["decoder"] for one in members])

    def encode(self, batch: Batch) -> Encoded:
        words, known = self.read_words(batch)
        others = [member.read_words(batch) for member in self._others]
        # The mean of logits differs from that of log-probabilities only by a constant in each row.
        for name in ("odds", "arcs"):
            known[name] = self._mean([known[name], *(theirs[name] for _, theirs in others)])
        trees = self.find_trees(batch, known)
        pairs = zip(self._others, others, strict=True)
        encoded = tuple(member.read_trees(*read, trees) for member, read in pairs)
        own = self.read_trees(words, known, trees)
        # A model that an earlier release packed gives only its best relations.
        if all("relation_logits" in one.known for one in (own, *encoded)):
            logits = self._mean([one.known["relation_logits"] for one in (own, *encoded)])
            own.known["relations"] = logits.argmax(-1)
        return own._replace(others=encoded)

    def score_frames(self, encoded: Encoded, frames: np.ndarray) -> Arrays:
        scores = super().score_frames(encoded, frames)
        pairs = zip(self._others, encoded.others, strict=True)
        roles = [member.score_frames(own, frames)["roles"] for member, own in pairs]
        return scores | {"roles": self._mean([scores["roles"], *roles])}

    def _mean(self, scores: Sequence[np.ndarray]) -> np.ndarray:
        return np.average(scores, 0, self._weights)


def _mean_decoder(decoders: Sequence[dict[str, Any]]) -> RoleDecoder:
    def mean(values: Sequence[Any]) -> Any:
        return np.array(values, float).mean(0).tolist()  # A forbidden transition stays NaN.

    settings = {n: mean([one[n] for one in decoders]) for n in ("temperature", "min_confidence")}
    parts = zip(*(one["potentials"] for one in decoders), strict=True)
    settings["potentials"] = list(map(mean, parts))
    settings["unique_roles"] = all(one["unique_roles"] for one in decoders)
    return RoleDecoder(**decoders[0] | settings)
