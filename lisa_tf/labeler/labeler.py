"""The object that users hold. It runs the stages, and batches sentences for a backend."""

import logging
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from lisa_tf.corpus.propbank.meanings import load_meanings
from lisa_tf.corpus.results import Result, to_result
from lisa_tf.corpus.sentence import Sentence
from lisa_tf.documents.document import Document, sentences_of
from lisa_tf.documents.inputs import to_documents
from lisa_tf.documents.parts import in_parts
from lisa_tf.documents.sentences import split_documents
from lisa_tf.documents.spooled_sentences import hold
from lisa_tf.errors import LisaError, ModelError
from lisa_tf.features.batch import Batch, make_batch
from lisa_tf.features.batching import Batching, labelling_size
from lisa_tf.labeler.answers import failed, read_answer
from lisa_tf.labeler.backends.protocol import Backend
from lisa_tf.labeler.filters import frame_filter
from lisa_tf.labeler.linkers.protocol import LinkerBackend
from lisa_tf.labeler.requests import (
    Item,
    find_problem,
    report_errors,
    to_items,
    to_object,
    to_sentences,
)
from lisa_tf.labeler.streams import ahead, in_lists
from lisa_tf.views.notebooks import Results, displayable

if TYPE_CHECKING:
    # The rules for events are imported where they are used, so that `label` starts sooner.
    from lisa_tf.views.event_table import Events

logger = logging.getLogger(__name__)

_WINDOW = 1024  # How many sentences are sorted by length. Two windows are under way at a time.
_WORDS_WITH_VECTORS = 5000  # A window ends sooner if its words have vectors, to save memory.
_CHARACTERS_AT_ONCE = 20_000  # About how much text is split into sentences in one go.
_UNSEEN_SHARE = 0.2  # A warning is given if more of the supplied relations are unknown.

NO_LINKER_CURE = "`lisa train linker --encoder MODEL` gives one to a single model."


class Labeler:
    """Finds who did what to whom. Get one from `lisa_tf.load` or `lisa_tf.connect`.

    Args:
        backend: What runs the model.
        batch_tokens: The size of a batch.
        batch_sentences: A limit on its sentences.
        batches_at_once: With two, one keeps the cores busy while the other runs Python code.
        size: How many tokens a sentence counts as. Those of similar size share a batch.
        threads: The most batches that run at once, however many threads call.

    Attributes:
        reopen: Makes the same labeler in another process. It is what gets pickled, if it is set.
        linker: What runs the model's entity linker, if it has one.
    """

    reopen: Callable[[], "Labeler"] | None = None
    linker: LinkerBackend | None = None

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
        self.batches_at_once = batches_at_once
        self._size = size
        self._warned_of_relations = self._warned_of_linker = False
        # One semaphore for each process id. A forked child must not use its parent's, which may
        # be held by threads that do not exist in the child.
        self._semaphores: dict[int, threading.Semaphore] = {}
        self._threads = threads or sys.maxsize

    def __reduce_ex__(self, protocol: Any) -> Any:
        return (self.reopen, ()) if self.reopen else super().__reduce_ex__(protocol)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_semaphores": {}}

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
                In a DataFrame, each row is such a dictionary.
            predicates: Each item's predicates, as positions from 0; `None` to find them.
            heads: Each item's parse, counted from 1 with 0 for a root; `None` to predict it.
            relations: Each item's dependency relations, to go with `heads`.
            kinds: Keep only these predicates: any of "verb", "noun", "adjective" and "other".
            drop_empty: Leave out frames that have no arguments.
        """
        requests = list(map(to_object, to_items(items)))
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
        return self._results(self.tokenize(to_items(items)), kinds, drop_empty)

    def label_prose(
        self, text: str, *, kinds: Collection[str] | None = None, drop_empty: bool = False
    ) -> list[Result]:
        """Splits running text into sentences, and returns their results, each with its `start`."""
        if not isinstance(text, str):
            cure = "Call it for each text, or pass a list of sentences to label()."
            raise LisaError(f"label_prose takes one string, not a {type(text).__name__}", cure)
        sentences = sentences_of(self.split([Document(None, text)]))
        return Results(self._results(sentences, kinds, drop_empty))

    def events(
        self,
        documents: Any,
        *,
        arguments: bool = False,
        text_column: str | None = None,
        id_column: str | None = None,
        keep: str | Sequence[str] = (),
        entities: bool = True,
    ) -> "Events":
        """Returns a list with a flat row for each event. Its `to_pandas()` makes a typed table.

        Args:
            documents: Strings, dictionaries with `text` and `id`, or `Document`s; a pandas Series
                or DataFrame, or a dictionary of columns; or the `pathlib.Path` of a file or a
                folder. A missing value, such as a spreadsheet's empty cell, has no events.
            arguments: Add to each row its arguments, with their roles, heads and offsets.
            text_column: In a table, the column of text; by default "text".
            id_column: Likewise; by default "id", or else the pandas index or the row's number.
            keep: Other columns of a table, to be copied to each row of their document.
            entities: False skips the work of finding them, and leaves their columns empty.
        """
        from lisa_tf.views.event_table import EventTable

        keep = [keep] if isinstance(keep, str) else keep
        labelled = self.label_documents(
            documents, text_column=text_column, id_column=id_column, keep=keep, entities=entities
        )
        return EventTable(map(report_errors, labelled), load_meanings(), keep).collect(arguments)

    def label_documents(
        self,
        documents: Any,
        *,
        text_column: str | None = None,
        id_column: str | None = None,
        keep: str | Sequence[str] = (),
        entities: bool = True,
    ) -> Iterator[Document]:
        """Yields documents with their labelled sentences and their entities, lazily and in order.

        It takes what `events` does. One of over a million characters comes in several parts.
        """
        unlabelled = to_documents(documents, text_column, id_column, keep)
        return self.annotate_documents(self.split(unlabelled), entities)

    def tokenize(self, items: Iterable[Item], split: bool = False) -> Iterator[Sentence]:
        """Yields a sentence for each item, ready for `annotate`.

        Args:
            split: Take an item that is only text for prose, and yield each of its sentences.
        """
        return to_sentences(items, self.backend.find_words, split)

    def split(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Yields documents with their blocks and sentences, ready for `annotate_documents`."""
        parts = (part for document in documents for part in in_parts(document))
        for window in in_lists(parts, _CHARACTERS_AT_ONCE, lambda part: len(part.text) + 20):
            yield from split_documents(window, self.backend.find_words)

    def annotate_documents(
        self, documents: Iterable[Document], entities: bool = True
    ) -> Iterator[Document]:
        """Labels documents that are split already, and finds their entities."""
        labelled = self.annotate_sentences_of(documents, vectors=entities)
        return map(self.link, labelled) if entities else labelled

    def link(self, document: Document) -> Document:
        """Finds the entities of a document whose sentences were annotated with `vectors`."""
        from lisa_tf.events.entities import link_entities

        if self.linker:
            return link_entities(document, self.linker.link, self.linker.thresholds)
        if not self._warned_of_linker:
            self._warned_of_linker = True
            message = "This model has no entity linker, so entities and their types stay empty. %s"
            logger.warning(message, NO_LINKER_CURE)
        return document

    def annotate_sentences_of(
        self, documents: Iterable[Document], vectors: bool = False
    ) -> Iterator[Document]:
        """Runs `annotate` on the sentences of documents, which share batches."""
        waiting: deque[Document] = deque()  # `annotate` reads ahead of what it yields.

        def sentences() -> Iterator[Sentence]:
            for document in documents:
                waiting.append(document)
                yield from document.sentences or ()

        answers = self.annotate(sentences(), vectors)
        for first in answers:
            while not waiting[0].sentences:
                yield waiting.popleft()
            document = waiting.popleft()
            others = islice(answers, len(document.sentences or ()) - 1)
            yield replace(document, sentences=hold(chain([first], others)))
        yield from waiting

    def _results(
        self, requests: Iterable[Sentence], kinds: Collection[str] | None, drop_empty: bool
    ) -> Iterator[Result]:
        select = frame_filter(kinds, drop_empty)
        return (displayable(to_result(select(answer))) for answer in self.annotate(requests))

    def annotate(self, sentences: Iterable[Sentence], vectors: bool = False) -> Iterator[Sentence]:
        """Labels a stream lazily and in order, using the predicates and parses that it has.

        Args:
            vectors: Give each sentence the `vectors` that `link` needs, if there is a linker.
        """
        run: Callable[[Batch], Any] = self.backend
        windows = in_lists(sentences, _WINDOW)
        if vectors and self.linker:
            run = partial(self.linker.annotate, self.backend)
            least = _WORDS_WITH_VECTORS // _WINDOW
            windows = in_lists(sentences, _WORDS_WITH_VECTORS, lambda one: max(len(one), least))
        pool = ThreadPoolExecutor(self.batches_at_once)
        try:
            # While the pool works on one window, this thread reads the next and yields the last.
            started = (self._start(window, pool, run) for window in windows)
            for answers in ahead(started, 1):
                yield from answers
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def group(self, sentences: Sequence[Sentence]) -> list[list[int]]:
        """Divides sentences into batches, as lists of positions, for a caller that takes turns."""
        return list(self._batching.group(sentences, range(len(sentences)), self._size))

    def _start(
        self, sentences: list[Sentence], pool: Executor, run: Callable[[Batch], Any]
    ) -> Iterator[Sentence]:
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
            with self._semaphores.setdefault(os.getpid(), threading.Semaphore(self._threads)):
                outputs = run(make_batch([sentences[index] for index in group]))
            for row, index in enumerate(group):
                answers[index] = read_answer(sentences[index], outputs, row)

        groups = list(self._batching.group(sentences, pending, self._size))
        # A lone batch runs on this thread: starting another would add half to a short call.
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
