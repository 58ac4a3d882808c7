"""Batches requests for a backend, and puts its answers back in order."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice

import numpy as np

from lisa_tf.corpus.sentence import Frame, Sentence
from lisa_tf.errors import LisaError, ModelError
from lisa_tf.features.batch import make_batch
from lisa_tf.features.batching import Batching
from lisa_tf.labeler.backend import Backend
from lisa_tf.labeler.requests import Item, find_problem, to_request
from lisa_tf.labeler.results import Result, to_result

logger = logging.getLogger(__name__)

_WINDOW = 2048  # How many sentences are read ahead and sorted by length.
_BATCHES_AT_ONCE = 2  # One keeps the cores busy while the other decodes, or waits for Python.
_UNSEEN_SHARE = 0.2


class Labeler:
    """Finds who did what to whom. Get one from `lisa_tf.load`.

    Args:
        backend: What runs the model.
        batch_tokens: The size of a batch.
    """

    def __init__(self, backend: Backend, batch_tokens: int = 1500) -> None:
        self.backend = backend
        self.abilities = backend.abilities
        self._batching = Batching(tokens=batch_tokens)
        self._warned_of_relations = False

    def label(
        self,
        items: Iterable[Item],
        predicates: Sequence[Sequence[int] | None] | None = None,
        heads: Sequence[Sequence[int] | None] | None = None,
        relations: Sequence[Sequence[str] | None] | None = None,
    ) -> list[Result]:
        """Returns one result per item. An item that cannot be labelled has an `error`.

        Args:
            items: Sentences, each a list of words or a string to split on spaces.
            predicates: Each item's predicates, as positions from 0; `None` to find them.
            heads: Each item's parse, counted from 1 with 0 for a root; `None` to predict it.
            relations: Each item's dependency relations, to go with `heads`.
        """
        if isinstance(items, str):
            raise LisaError("label() takes a list of sentences", "Pass [text], not text.")
        items = list(items)
        columns = []
        for name, values in (
            ("predicates", predicates),
            ("heads", heads),
            ("relations", relations),
        ):
            if values is not None and len(values) != len(items):
                cause = f"{name} has {len(values)} entries for {len(items)} item(s)"
                raise LisaError(cause, "Give one list, or None, for each item.")
            columns.append([None] * len(items) if values is None else values)
        return [to_result(s) for s in self.annotate(map(to_request, items, *columns))]

    def annotate(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        """Labels a stream lazily and in order, using the predicates and parses that it has."""
        remaining = iter(sentences)
        while window := list(islice(remaining, _WINDOW)):
            yield from self._annotate_window(window)

    def _annotate_window(self, sentences: list[Sentence]) -> list[Sentence]:
        answers = sentences.copy()
        pending = []
        for index, sentence in enumerate(sentences):
            if problem := find_problem(sentence):
                answers[index] = replace(
                    sentence, pos=None, heads=None, relations=None, frames=None, error=problem
                )
            elif not sentence:
                answers[index] = replace(sentence, pos=(), heads=(), relations=(), frames=())
            else:
                self._check_supplies(sentence)
                pending.append(index)
        self._check_relations([sentences[index] for index in pending])

        def answer(group: list[int]) -> None:
            outputs = self.backend(make_batch([sentences[index] for index in group]))
            for row, index in enumerate(group):
                answers[index] = _read_answer(sentences[index], outputs, row)

        with ThreadPoolExecutor(_BATCHES_AT_ONCE) as pool:
            list(pool.map(answer, reversed(list(self._batching.group(sentences, pending)))))
        return answers

    def _check_supplies(self, sentence: Sentence) -> None:
        if self.abilities.needs_predicates and sentence.frames is None:
            raise ModelError(
                "this model does not find predicates",
                "Supply them: --predicates gold with a corpus file, or label(..., predicates=...).",
            )
        if self.abilities.needs_parse and sentence.heads is None:
            raise ModelError(
                "this model reads a parse but does not predict one",
                "Supply it: --parser MODEL, --parse_file FILE, --parse given with a corpus file, "
                "or label(..., heads=..., relations=...).",
            )

    def _check_relations(self, sentences: Sequence[Sentence]) -> None:
        known = set(self.abilities.relations)
        if self._warned_of_relations or not known:
            return
        # A model that parses fills in the relations of bare heads itself.
        absent = [] if self.abilities.parses else ["none given"]
        given = [r for s in sentences if s.heads for r in s.relations or absent * len(s)]
        unseen = [relation for relation in given if relation not in known]
        if len(unseen) > _UNSEEN_SHARE * len(given):
            self._warned_of_relations = True
            logger.warning(
                "%d of %d supplied relations are unknown to the model (%s). The trees may follow "
                "another scheme than its training data, which makes roles worse.",
                len(unseen),
                len(given),
                ", ".join(sorted(set(unseen))[:5]),
            )


def _read_answer(request: Sentence, outputs: dict[str, np.ndarray], row: int) -> Sentence:
    def strings(values: np.ndarray) -> tuple[str, ...]:
        return tuple(map(bytes.decode, values[: len(request)].tolist()))

    answer = replace(request, pos=strings(outputs["pos"][row]) if "pos" in outputs else None)
    if request.heads is None and "heads" in outputs:
        relations = strings(outputs["relations"][row]) if "relations" in outputs else None
        heads = tuple(outputs["heads"][row, : len(request)].tolist())
        answer = replace(answer, heads=heads, relations=relations)
    if "tags" not in outputs:
        return replace(answer, frames=None)
    predicates = outputs["predicates"][row].tolist()
    frames = zip(predicates, outputs["tags"][row], strict=True)
    return replace(answer, frames=tuple(Frame(p, strings(tags)) for p, tags in frames if p >= 0))
