"""Scores a model on the dev files as it trains, and keeps a ranking of the best so far."""

import logging
from collections.abc import Sequence
from itertools import islice

import tensorflow as tf

from lisa_tf.corpus import Sentence
from lisa_tf.errors import CorpusError
from lisa_tf.labeler import Abilities, Labeler
from lisa_tf.labeler.backends.live import LiveBackend
from lisa_tf.labeler.evaluation import evaluate
from lisa_tf.models.frozen_cache import FrozenCache
from lisa_tf.models.model import Model
from lisa_tf.storage.runs import Progress
from lisa_tf.training.experiment import Selection

logger = logging.getLogger(__name__)

_HEADLINES = (
    "srl_strict.f1",
    "predicates.f1",
    "pos.accuracy",
    "parse.uas",
    "parse.las",
    "rolesets.accuracy",
)


class Selector:
    """Evaluates `model` the way `lisa evaluate` does, supplying only what it needs.

    Attributes:
        score_names: The scores that can be measured for this model on these sentences.
    """

    def __init__(
        self, model: Model, dev: Sequence[Sentence], selection: Selection, cache: FrozenCache | None
    ) -> None:
        self._labeler = Labeler(LiveBackend(model, cache))
        self._dev = dev
        self._selection = selection
        of_heads = (f"{task}.{'f1' if h.chain else 'accuracy'}" for task, h in model.heads.items())
        self._headlines = (selection.metric, *_HEADLINES, *of_heads)
        in_dev = {task for s in dev for frame in s.frames or () for task in frame.extras or ()}
        self._frame_tasks = sorted(in_dev & model.heads.keys())
        abilities = model.abilities
        if abilities.needs_parse:
            _check_all_parsed(dev)
        # A score that cannot be measured is refused now, not after the first epoch.
        sample = [next((s for s in dev if s.heads and s.pos and s.frames), dev[0])] if dev else []
        for task in model.heads:
            sample += islice((s for s in dev if task in (s.extras or ())), 1)
        self.score_names = list(self._score(sample)) if dev else []
        if dev and selection.metric not in self.score_names:
            cause = f"{selection.metric} cannot be measured for this model on this file"
            raise CorpusError(cause, "Choose another score with --best_eval_key.", dev[0].path)

    def score(self) -> dict[str, float]:
        """Returns the model's scores on dev, by names such as "parse.las"."""
        return self._score(self._dev) if self._dev else {}

    def rank(self, scores: dict[str, float], progress: Progress) -> bool:
        """Enters `scores` in `progress`, and returns whether the model is now among the best."""
        if not self._dev:
            progress.best = [{"step": progress.step}]
            return True
        for name, value in scores.items():
            tf.summary.scalar(f"dev/{name}", value, progress.step)
        entry = {"step": progress.step, "score": scores[self._selection.metric], "scores": scores}
        is_best = not progress.best or entry["score"] > progress.best[0]["score"]
        # Of equal scores the later wins: early in a run, all may be zero.
        ranking = sorted([entry, *progress.best], key=lambda other: -other["score"])
        progress.best = ranking[: self._selection.keep]
        progress.stale = 0 if is_best else progress.stale + 1
        shown = dict.fromkeys(n for n in self._headlines if n in scores)
        report = ", ".join(f"{name} {scores[name]:.2f}" for name in shown)
        logger.info("Step %d, dev: %s%s", progress.step, report, " (best)" if is_best else "")
        if progress.stale == self._selection.patience:
            logger.info("Stopping: %d evaluations brought no new best.", progress.stale)
            progress.finished = True
        return entry in progress.best

    def _score(self, sentences: Sequence[Sentence]) -> dict[str, float]:
        abilities = self._labeler.abilities
        scores = evaluate(
            self._labeler,
            sentences,
            keep_predicates=abilities.needs_predicates or self._selection.gold_predicates,
            keep_parse=abilities.needs_parse,
        )
        groups = scores.as_dict()
        for task in self._frame_tasks:
            groups.setdefault(task, {"accuracy": 0.0})  # The model finds no predicate yet.
        if abilities.needs_parse:
            groups.pop("parse", None)  # It would compare the supplied trees with themselves.
        return {f"{group}.{name}": v for group in groups for name, v in groups[group].items()}


def check_training_data(abilities: Abilities, sentences: Sequence[Sentence], is_new: bool) -> None:
    """Refuses sentences that lack what the model reads, or what a new one has yet to learn."""
    path = sentences[0].path
    if is_new and abilities.labels_roles and not any(sentence.frames for sentence in sentences):
        cure = "Check the file against docs/data.md, or train a parser on it."
        raise CorpusError("no sentence has a predicate to learn roles from", cure, path)
    if is_new and abilities.parses and not any(s.heads or s.known_heads for s in sentences):
        cure = "Fill in the heads, or train a model without syntax, such as ewt-sa-small."
        raise CorpusError("no sentence has a parse to learn from", cure, path)
    if abilities.needs_parse:
        _check_all_parsed(sentences)


def _check_all_parsed(sentences: Sequence[Sentence]) -> None:
    for sentence in sentences:
        if sentence.heads is None:
            cure = "Fill in its heads: `lisa predict --format bio` with a parser does."
            raise sentence.refusal("has no parse, which this model reads", cure)
