"""Labels the sentences of requests that wait at the same time together."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.documents.document import Document
from lisa_tf.labeler import Labeler

T = TypeVar("T")

_ENOUGH = 128  # Sentences. With so many, no further request joins them.


class _Job(NamedTuple):
    documents: Iterable[Document]
    finish: Callable[[list[Document]], Any]
    future: Future[Any]


class Batcher:
    """No request waits for company: a thread that comes free takes all that have gathered.

    There are two, so that one long request does not hold up the rest.
    """

    def __init__(self, labeler: Labeler) -> None:
        self._labeler = labeler
        self._waiting: deque[_Job] = deque()
        self._pool = ThreadPoolExecutor(2)

    async def run(self, sentences: Iterable[Sentence], finish: Callable[[list[Sentence]], T]) -> T:
        """Returns `finish` of the labelled sentences. It runs off the loop, as `sentences` does."""
        documents = (Document(None, "", sentences=(sentence,)) for sentence in sentences)
        return await self.run_documents(
            documents, lambda done: finish([s for one in done for s in one.sentences or ()])
        )

    async def run_documents(
        self, documents: Iterable[Document], finish: Callable[[list[Document]], T]
    ) -> T:
        """Likewise for documents that are split into sentences."""
        job = _Job(documents, finish, Future())
        self._waiting.append(job)
        self._pool.submit(self._take)
        return await asyncio.wrap_future(job.future)

    def _take(self) -> None:
        jobs: list[_Job] = []
        size = 0
        while size < _ENOUGH:
            try:
                job = self._waiting.popleft()
            except IndexError:
                break
            if job.future.set_running_or_notify_cancel():
                try:
                    documents = list(job.documents)
                except Exception as error:
                    job.future.set_exception(error)
                else:
                    jobs.append(job._replace(documents=documents))
                    size += sum(len(document.sentences or ()) for document in documents)
        self._answer(jobs)

    def _answer(self, jobs: list[_Job]) -> None:
        try:
            documents = chain.from_iterable(job.documents for job in jobs)
            answers = self._labeler.annotate_documents(documents)
            results = [job.finish(list(islice(answers, len(list(job.documents))))) for job in jobs]
        except Exception as error:
            if len(jobs) == 1:
                jobs[0].future.set_exception(error)
                return
            for job in jobs:  # One request's mistake must not reach the others.
                self._answer([job])
        else:
            for job, result in zip(jobs, results, strict=True):
                job.future.set_result(result)
