"""More to train on than the training files: silver data, or PropBank's examples."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from lisa_tf.corpus import Columns, Sentence
from lisa_tf.corpus.formats.reading import stream_corpus
from lisa_tf.errors import ConfigError


@dataclass(frozen=True)
class Source:
    """More sentences to train on, mixed into some or all of the epochs of the training files.

    `start` and `end` are fractions of those epochs. With 10 epochs and an `end` of 0.8, the source
    is mixed into the first 8, and the last 2 read the training files alone.

    Attributes:
        files: Corpus files, whose formats are recognised.
        sentences: A function that yields more, such as `frame_examples`.
        weight: How many passes are made over the source in all. It may be a fraction.
        start: The point, from 0 to 1, at which its first batch is read.
        end: The point at which its last batch is read.
    """

    files: Sequence[str] = ()
    sentences: Callable[[], Iterable[Sentence]] | None = None
    weight: float = 1.0
    start: float = 0.0
    end: float = 1.0

    def __post_init__(self) -> None:
        if not isinstance(self.files, list | tuple):
            raise ConfigError("Source.files is not a list", "Put it in [brackets].")
        if not (self.files or callable(self.sentences)):
            cure = "Set Source.files = ['FILE'], or Source.sentences = @frame_examples."
            raise ConfigError("a Source has nothing to read", cure)
        if not 0 < self.weight <= 10_000:
            cure = "Use a number above 0, up to 10,000."
            raise ConfigError(f"Source.weight is {self.weight!r}", cure)
        if not 0 <= self.start < self.end <= 1:
            cause = f"a Source starts at {self.start} and ends at {self.end}"
            raise ConfigError(cause, "Keep both from 0 to 1, with the start before the end.")

    def read(self, columns: Columns) -> Iterator[Sentence]:
        """Yields the sentences one by one."""
        return chain(stream_corpus(self.files, columns), self.sentences() if self.sentences else ())
