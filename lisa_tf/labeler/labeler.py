"""Batches requests for a backend, and puts its answers back in order."""

import logging
import os
import sys
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import replace
from itertools import chain
from typing import Any

from lisa_tf.corpus.propbank.meanings import load_meanings
from lisa_tf.corpus.results import Result, to_result
from lisa_tf.corpus.sentence import Sentence
from lisa_tf.documents.cleaning import Cleaned, clean
from lisa_tf.documents.english import is_word
from lisa_tf.documents.lines import lines_of, placed
from lisa_tf.documents.passages import cut_passages
from lisa_tf.documents.sentences import split_sentences
from lisa_tf.errors import LisaError, ModelError
from lisa_tf.events import Event, to_events
from lisa_tf.features.batch import make_batch
from lisa_tf.features.batching import Batching, labelling_size
from lisa_tf.labeler.answers import failed, read_answer
from lisa_tf.labeler.backends.protocol import Backend
from lisa_tf.labeler.filters import frame_filter
from lisa_tf.labeler.requests import (
    Item,
    check_text,
    find_problem,
    report_error,
    to_documents,
    to_object,
    to_request,
)
from lisa_tf.labeler.streams import ahead, in_lists
from lisa_tf.views.notebooks import Results, displayable

logger = logging.getLogger(__name__)

_WINDOW = 1024  # How many sentences are sorted by length. Two windows are under way at a time.
_TEXTS_AT_ONCE = 256
_UNSEEN_SHARE = 0.2


class Labeler:
    """Finds who did what to whom. Get one from `lisa_tf.load` or `lisa_tf.connect`.

    Args:
        backend: What runs the model.
        batch_tokens: The size of a batch.
        batch_sentences: A limit on its sentences.
        batches_at_once: One keeps the cores busy while another decodes, or waits for Python.
        size: How many tokens a sentence counts as. Those of like size share a batch.
        threads: The most batches that run at once, however many threads call.

    Attributes:
        reopen: Makes the same labeler in another process. It is what gets pickled, if it is set.
    """

    reopen: Callable[[], "Labeler"] | None = None

    def __init__(
        self,
        backend: Backend,
        batch_tokens: int = 700,
        batch_sentences: int | None = None,
        batches_at_once: int = 2,
        size: Callable[[Sentence], int] = labelling_size,
        threads: int | None = None,
    ) -> None:
        self.backend = backend
        self.abilities = backend.abilities
        self._batching = Batching(batch_tokens, batch_sentences)
        self._batches_at_once = batches_at_once
        self._size = size
        self._warned_of_relations = False
        # By process: a fork would inherit turns that are taken, and no thread to give them back.
        self._turns: dict[int, threading.Semaphore] = {}
        self._threads = threads or sys.maxsize

    def __reduce_ex__(self, protocol: Any) -> Any:
        return (self.reopen, ()) if self.reopen else super().__reduce_ex__(protocol)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_turns": {}}

    def label(
        self,
        items: Iterable[Item],
        predicates: Sequence[Sequence[int] | None] | None = None,
        heads: Sequence[Sequence[int] | None] | None = None,
        relations: Sequence[Sequence[str] | None] | None = None,
        *,
        kinds: Collection[str] | None = None,
        drop_empty: bool = False,
    ) -> list[Result]:
        """Returns one result per item. An item that cannot be labelled has an `error`.

        Args:
            items: Sentences: each a string to tokenize, a list of words, or a dictionary with
                `text` or `words`, and optionally `id`, `predicates`, `heads` and `relations`.
            predicates: Each item's predicates, as positions from 0; `None` to find them.
            heads: Each item's parse, counted from 1 with 0 for a root; `None` to predict it.
            relations: Each item's dependency relations, to go with `heads`.
            kinds: Keep only these predicates: any of "verb", "noun", "adjective" and "other".
            drop_empty: Leave out frames that have no arguments.
        """
        requests = list(map(to_object, _not_a_string(items)))
        supplies = {"predicates": predicates, "heads": heads, "relations": relations}
        for name, values in supplies.items():
            if values is None:
                continue
            if len(values) != len(requests):
                cause = f"{name} has {len(values)} entries for {len(requests)} item(s)"
                raise LisaError(cause, "Give one list, or None, for each item.")
            for request, value in zip(requests, values, strict=True):
                request[name] = request.get(name) if value is None else value
        return Results(self.pipe(requests, kinds=kinds, drop_empty=drop_empty))

    def pipe(
        self,
        items: Iterable[Item],
        *,
        kinds: Collection[str] | None = None,
        drop_empty: bool = False,
    ) -> Iterator[Result]:
        """Yields what `label` returns, lazily and in order. It reads 2,048 items ahead."""
        requests = (to_request(to_object(item)) for item in _not_a_string(items))
        return self._results(self.tokenize(requests), kinds, drop_empty)

    def label_prose(
        self, text: str, *, kinds: Collection[str] | None = None, drop_empty: bool = False
    ) -> list[Result]:
        """Splits running text into sentences, and returns their results, each with its `start`."""
        if not isinstance(text, str):
            cure = "Call it for each text, or pass a list of sentences to label()."
            raise LisaError(f"label_prose takes one string, not a {type(text).__name__}", cure)
        lines = placed(Sentence((), text=line) for line in text.splitlines(keepends=True))
        return Results(self._results(self.split_prose(lines), kinds, drop_empty))

    def events(
        self, documents: Iterable[str | Mapping[str, Any]], *, arguments: bool = False
    ) -> list[Event]:
        """Returns a flat row for each event, such that `pandas.DataFrame` makes a table of them.

        Args:
            documents: Each a string, or a dictionary with `text` and `id`. A missing value, such
                as a spreadsheet's empty cell, has no events.
            arguments: Add to each row its arguments, with their roles, heads and offsets.
        """
        answers = self.annotate(self.split_documents(to_documents(documents)))
        return list(to_events(map(report_error, answers), load_meanings(), arguments))

    def tokenize(self, sentences: Iterable[Sentence], is_prose: bool = False) -> Iterator[Sentence]:
        """Yields a stream with its raw sentences cleaned and split into words."""
        for window in in_lists(map(check_text, sentences), _TEXTS_AT_ONCE):
            raw = [sentence for sentence in window if sentence.is_raw]
            texts = [clean(sentence.text or "", is_word, is_prose) for sentence in raw]
            offsets = self.backend.find_words([text.text for text in texts]) if raw else ()
            cut = map(Cleaned.cut, texts, raw, offsets)
            yield from (next(cut) if sentence.is_raw else sentence for sentence in window)

    def split_prose(self, lines: Iterable[Sentence]) -> Iterator[Sentence]:
        """Yields the sentences in the lines of documents; see `lisa_tf.documents.lines`."""
        return split_sentences(self.tokenize(cut_passages(lines), is_prose=True))

    def split_documents(self, documents: Iterable[Sentence]) -> Iterator[Sentence]:
        """Yields the sentences of each raw text, with its `id`."""
        return self.split_prose(chain.from_iterable(map(lines_of, documents)))

    def _results(
        self, requests: Iterable[Sentence], kinds: Collection[str] | None, drop_empty: bool
    ) -> Iterator[Result]:
        select = frame_filter(kinds, drop_empty)
        return (displayable(to_result(select(answer))) for answer in self.annotate(requests))

    def annotate(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        """Labels a stream lazily and in order, using the predicates and parses that it has."""
        pool = ThreadPoolExecutor(self._batches_at_once)
        try:
            # While the pool works on one window, this thread reads the next and yields the last.
            started = (self._start(window, pool) for window in in_lists(sentences, _WINDOW))
            for answers in ahead(started, 1):
                yield from answers
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _start(self, sentences: list[Sentence], pool: Executor) -> Iterator[Sentence]:
        """Hands a window's batches to the pool, and returns an iterator that waits for them."""
        answers = sentences.copy()
        pending = []
        for index, sentence in enumerate(sentences):
            if problem := find_problem(sentence):
                answers[index] = failed(sentence, problem)
            elif not sentence:
                answers[index] = replace(sentence, pos=(), heads=(), relations=(), frames=())
            else:
                self._check_supplies(sentence)
                pending.append(index)
        self._check_relations([sentences[index] for index in pending])

        def answer(group: list[int]) -> None:
            with self._turns.setdefault(os.getpid(), threading.Semaphore(self._threads)):
                outputs = self.backend(make_batch([sentences[index] for index in group]))
            for row, index in enumerate(group):
                answers[index] = read_answer(sentences[index], outputs, row)

        groups = list(self._batching.group(sentences, pending, self._size))
        # Starting a thread would take half as long as a lone sentence does.
        batches = pool.map(answer, reversed(groups)) if len(groups) > 1 else map(answer, groups)

        def wait() -> Iterator[Sentence]:
            list(batches)
            yield from answers

        return wait()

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


def _not_a_string(items: Iterable[Item]) -> Iterable[Item]:
    if isinstance(items, str | dict):
        cure = "Pass [sentence], or call label_prose(text) for running text."
        raise LisaError("a list of sentences is needed", cure)
    return items
