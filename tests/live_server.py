"""The real server in a thread of the test's process, around a model that a test can hold up."""

import threading
import time
from contextlib import contextmanager

import urllib3

from lisa_tf.server.running import listen, make_server


class Gate:
    """Takes the place of a labeler's `annotate`, which the server calls once for each batch.

    Attributes:
        batches: The words of each batch that has started.
        run: What labels a batch. A test may put something else in its place.
    """

    def __init__(self, annotate):
        self.batches, self.run, self._permits = [], annotate, None

    def __call__(self, sentences, *args, **options):
        sentences = list(sentences)
        self.batches.append({word for sentence in sentences for word in sentence.words})
        if permits := self._permits:
            assert permits.acquire(timeout=60)
        return self.run(sentences, *args, **options)

    @contextmanager
    def closed(self):
        """Holds batches up. Yields a function that lets one through, and awaits the next."""
        self.batches.clear()
        permits = self._permits = threading.Semaphore(0)

        def step():
            started = len(self.batches)
            permits.release()
            wait_until(lambda: len(self.batches) > started)

        try:
            yield step
        finally:
            self._permits = None
            permits.release(1000)


def wait_until(condition):
    """Returns the condition's value as soon as that is true."""
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came to hold"
        time.sleep(0.02)
    return value


@contextmanager
def serving(labeler, hosts=(), client_timeout=60):
    """Yields the server's URL."""
    server = make_server(labeler, None, hosts, client_timeout)
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            wait_until(lambda: server.started)
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join(60)
            assert not thread.is_alive()


def post(url, **body):
    return urllib3.request("POST", url, json=body, retries=False, timeout=60)
