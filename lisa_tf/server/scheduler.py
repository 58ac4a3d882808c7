"""Shares one model between requests, a batch at a time.

Small requests that wait at the same time are labelled together. A large request is cut into
batches, and large requests take turns. The model goes to the small and the large in alternation,
so a small request waits for a batch or two, however much other work there is.

All of the scheduler's state belongs to the event loop's thread, and so needs no lock.
"""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice
from typing import TypeVar

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.documents.document import Document
from lisa_tf.labeler import Labeler
from lisa_tf.labeler.streams import in_lists

T = TypeVar("T")
Progress = Callable[[list[Sentence]], None]
"""Is told of each batch of sentences that has been labelled."""

_SMALL_REQUEST = 300  # Words.
# Once a turn has this many words, which is about a batch, no further small request joins it. With
# more, one thread would take all that wait, and the others would stand idle.
_MOST_MERGED = 200
_WINDOW = 1024  # About how many sentences of a request's documents are held at a time.
_HELPER_THREADS = 32
_MUCH_TEXT = 100_000  # Characters.


@dataclass
class _Job:
    """A request's sentences, each of which is replaced by its answer."""

    sentences: list[Sentence]
    batches: deque[list[int]]  # Those that have not started, as positions in `sentences`.
    progress: Progress | None
    unanswered: int
    # It is also done if a batch has failed, or if the request was cancelled.
    finished: asyncio.Future[None] = field(default_factory=asyncio.Future)


_Turn = list[tuple[_Job, list[int]]]  # What one thread labels in one call.


class Scheduler:
    """Labels sentences and documents for the routes. Cancelling a call cancels its work."""

    def __init__(self, labeler: Labeler) -> None:
        self._labeler = labeler
        self._model_threads = ThreadPoolExecutor(labeler.batches_at_once)
        self._idle_threads = labeler.batches_at_once
        self._helper_threads = ThreadPoolExecutor(_HELPER_THREADS)
        self._bulk_thread = ThreadPoolExecutor(1)
        self._small: deque[_Job] = deque()
        self._large: deque[_Job] = deque()
        self._small_went_last = False

    async def in_thread(self, work: Callable[[], T], size: int = 0) -> T:
        """Runs what would hold up the event loop, such as splitting a text or writing a reply.

        Work cannot be stopped once it has started, so requests with much text queue for a single
        thread, where those that are cancelled drop out. Python would not run them in parallel
        anyway.

        Args:
            size: About how many characters the request has.
        """
        threads = self._bulk_thread if size > _MUCH_TEXT else self._helper_threads
        return await asyncio.get_running_loop().run_in_executor(threads, work)

    async def label(
        self, sentences: list[Sentence], progress: Progress | None = None
    ) -> list[Sentence]:
        """Returns what `Labeler.annotate` yields."""
        if not sentences:
            return []
        if sum(map(len, sentences)) <= _SMALL_REQUEST:
            queue, batches = self._small, [list(range(len(sentences)))]
        else:
            queue = self._large
            batches = await self.in_thread(partial(self._labeler.group, sentences))
        job = _Job(sentences.copy(), deque(batches), progress, len(sentences))
        queue.append(job)
        self._start_turns()
        await job.finished
        return job.sentences

    async def label_documents(
        self, documents: Iterable[Document], size: int, progress: Progress | None = None
    ) -> AsyncIterator[list[Document]]:
        """Yields what `Labeler.label_documents` does, a few documents at a time."""
        windows = in_lists(self._labeler.split(documents), _WINDOW, _count_sentences)
        while window := await self.in_thread(lambda: next(windows, None), size):
            sentences = [sentence for one in window for sentence in one.sentences or ()]
            answers = iter(await self.label(sentences, progress))
            labelled = [
                replace(one, sentences=tuple(islice(answers, _count_sentences(one))))
                for one in window
            ]
            yield await self.in_thread(partial(list, map(self._labeler.link, labelled)), size)

    def _start_turns(self) -> None:
        loop = asyncio.get_running_loop()
        while self._idle_threads and (turn := self._next_turn()):
            self._idle_threads -= 1
            parts = [[job.sentences[position] for position in batch] for job, batch in turn]
            running = loop.run_in_executor(self._model_threads, self._label_together, parts)
            running.add_done_callback(partial(self._end_turn, turn))

    def _next_turn(self) -> _Turn:
        if self._small_went_last and (turn := self._take_large()):
            self._small_went_last = False
            return turn
        turn = self._take_small()
        self._small_went_last = bool(turn)
        return turn or self._take_large()

    def _take_small(self) -> _Turn:
        turn, words = [], 0
        while self._small and words < _MOST_MERGED:
            job = self._small.popleft()
            if not job.finished.done():
                turn.append((job, job.batches.popleft()))
                words += sum(map(len, job.sentences))
        return turn

    def _take_large(self) -> _Turn:
        while self._large:
            job = self._large.popleft()
            if job.batches and not job.finished.done():
                self._large.append(job)  # Its next batch comes after those of the others.
                return [(job, job.batches.popleft())]
        return []

    def _label_together(self, parts: list[list[Sentence]]) -> list[list[Sentence] | Exception]:
        """Returns each request's answers, or its error. It runs in one of the model's threads."""
        try:
            # The linker's vectors cost little, and then any requests can share a batch.
            answers = iter(list(self._labeler.annotate(chain.from_iterable(parts), vectors=True)))
        except Exception as error:
            if len(parts) == 1:
                return [error]
            # One request's mistake must not fail the others.
            return [outcome for part in parts for outcome in self._label_together([part])]
        return [list(islice(answers, len(part))) for part in parts]

    def _end_turn(
        self, turn: _Turn, running: asyncio.Future[list[list[Sentence] | Exception]]
    ) -> None:
        self._idle_threads += 1
        for (job, batch), outcome in zip(turn, running.result(), strict=True):
            if job.finished.done():
                continue
            if isinstance(outcome, Exception):
                job.finished.set_exception(outcome)
                continue
            for position, answer in zip(batch, outcome, strict=True):
                job.sentences[position] = answer
            job.unanswered -= len(batch)
            if job.progress:
                job.progress(outcome)
            if not job.unanswered:
                job.finished.set_result(None)
        self._start_turns()


def _count_sentences(document: Document) -> int:
    return len(document.sentences or ())
