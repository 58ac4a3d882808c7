"""A labeler that also says what else it thought likely: the soft labels of distillation."""

from collections.abc import Iterator

import numpy as np

from lisa_tf.corpus.sentence import RunnerUp
from lisa_tf.decoding.light.roles import RoleDecoder
from lisa_tf.errors import ModelError
from lisa_tf.export.onnx.network import describe_decoder
from lisa_tf.features.batch import Batch
from lisa_tf.labeler import Labeler
from lisa_tf.labeler.backends.light import LightBackend
from lisa_tf.labeler.backends.live import LiveBackend, live_labeler
from lisa_tf.labeler.backends.protocol import Backend
from lisa_tf.labeler.loading import light_labeler
from lisa_tf.models import load_model
from lisa_tf.storage.finding import Models, saved_models
from lisa_tf.storage.light_form import has_light_form
from lisa_tf.training.distillation.packed_ensemble import PackedEnsemble, can_run_packed

MOST_RUNNERS_UP = 3
LEAST_PROBABILITY = 0.01


def open_teacher(teacher: Models) -> Labeler:
    """Returns a labeler whose sentences have `runners_up`. Packed models run their light forms."""
    first, *others = saved_models(teacher)
    if can_run_packed([first, *others]) if others else has_light_form(first):
        backend = (
            PackedEnsemble([first, *others]) if others else LightBackend(first, with_scores=True)
        )
        labeler = light_labeler(backend)
        labeler.backend = WithRunnersUp(backend, backend.decoder)
    else:
        model = load_model(teacher)
        labeler = live_labeler(model)
        decoder = model.decoder and RoleDecoder(**describe_decoder(model.decoder))
        labeler.backend = WithRunnersUp(LiveBackend(model, with_scores=True), decoder or None)
    if labeler.abilities.needs_predicates or labeler.abilities.needs_parse:
        cure = "Use one that labels raw text, or export this one with --parser."
        raise ModelError("the teacher must be given predicates or a parse", cure)
    return labeler


class WithRunnersUp:
    """Wraps a backend that returns its scores, and adds each sentence's runners-up to the outputs.

    Args:
        decoder: That of the backend's roles; `None` for a parser.
    """

    def __init__(self, backend: Backend, decoder: RoleDecoder | None) -> None:
        self.abilities = backend.abilities
        self.find_words = backend.find_words
        self._backend = backend
        self._decoder = decoder

    def __call__(self, batch: Batch) -> dict[str, np.ndarray]:
        outputs = self._backend(batch)
        found: list[list[RunnerUp]] = [[] for _ in batch.lengths]
        for search in (_other_heads, self._other_tags, _other_rolesets):
            for row, runner_up in search(outputs, batch.lengths):
                found[row].append(runner_up)
        return {**outputs, "runners_up": np.fromiter(map(tuple, found), object)}

    def _other_tags(
        self, outputs: dict[str, np.ndarray], lengths: np.ndarray
    ) -> Iterator[tuple[int, RunnerUp]]:
        if not self._decoder or "role_scores" not in outputs:
            return
        rows, slots = np.nonzero(outputs["predicates"] >= 0)
        logits = outputs["role_scores"][rows, slots]  # [frames, tokens, tags]
        mask = np.arange(logits.shape[1]) < lengths[rows, None]
        # A tag's probability is summed over all legal sequences, so it reflects its neighbours.
        marginals = self._decoder.marginals(logits, outputs["predicates"][rows, slots], mask)
        names = np.array([tag.encode() for tag in self._decoder.tags], object)
        is_chosen = outputs["tags"][rows, slots][..., None] == names
        for (frame, word, tag), chance in _likeliest(marginals * mask[..., None], is_chosen):
            label = self._decoder.tags[tag]
            yield int(rows[frame]), RunnerUp("tag", int(slots[frame]), word, label, chance)


def _other_heads(
    outputs: dict[str, np.ndarray], lengths: np.ndarray
) -> Iterator[tuple[int, RunnerUp]]:
    if "arcs" not in outputs:
        return
    positions = np.arange(outputs["arcs"].shape[1])
    mask = positions < lengths[:, None]
    chances = _softmax(outputs["arcs"], mask[:, None]) * mask[..., None]
    # [dependent, position]: the head that each arc stands for. A root's arc leads to itself.
    heads = np.where(positions[:, None] == positions, 0, positions + 1)
    for (row, word, position), chance in _likeliest(chances, outputs["heads"][..., None] == heads):
        yield row, RunnerUp("head", -1, word, int(heads[word, position]), chance)


def _other_rolesets(
    outputs: dict[str, np.ndarray], lengths: np.ndarray
) -> Iterator[tuple[int, RunnerUp]]:
    """Only a model with a lexicon has candidates to give probabilities to."""
    if "roleset_scores" not in outputs:
        return
    names = outputs["roleset_candidates"]  # [batch, slots, candidates]
    chances = _softmax(outputs["roleset_scores"], names != b"")
    for (row, slot, candidate), chance in _likeliest(
        chances, names == outputs["rolesets"][..., None]
    ):
        word, label = int(outputs["predicates"][row, slot]), names[row, slot, candidate].decode()
        yield row, RunnerUp("roleset", slot, word, label, chance)


def _softmax(logits: np.ndarray, is_possible: np.ndarray) -> np.ndarray:
    """Normalises the last axis. Where nothing is possible, all are 0."""
    logits = np.where(is_possible, logits, -1e30)
    weights = np.exp(logits - logits.max(-1, keepdims=True, initial=-1e30)) * is_possible
    return weights / np.maximum(weights.sum(-1, keepdims=True), 1)


def _likeliest(chances: np.ndarray, is_chosen: np.ndarray) -> Iterator[tuple[list[int], float]]:
    """Yields the index and the probability of the few best labels, on the last axis, not chosen."""
    chances = np.where(is_chosen, 0, chances)
    for place in np.argwhere(chances.max(-1, initial=0) >= LEAST_PROBABILITY).tolist():
        own = chances[*place]
        for label in np.argsort(-own, kind="stable")[:MOST_RUNNERS_UP].tolist():
            if own[label] >= LEAST_PROBABILITY:
                yield [*place, label], round(float(own[label]), 3)
