"""The format of He et al.'s deep_srl: a line for each predicate, `2 My cats purr ||| TAGS`."""

from collections.abc import Iterator
from dataclasses import replace

from lisa_tf.corpus.formats.table import split_cells
from lisa_tf.corpus.sentence import Frame, Sentence
from lisa_tf.corpus.tags import is_tag, legalize
from lisa_tf.errors import CorpusError
from lisa_tf.files import StrPath, read_lines

SEPARATOR = "|||"
_CURE = f"Write the predicate's position from 0, the words, {SEPARATOR} and a tag for each word."


def read_deep_srl(path: StrPath) -> Iterator[Sentence]:
    """Yields sentences, joining consecutive lines with the same words and different predicates."""
    sentence = None
    frames: dict[int, Frame] = {}

    def whole(sentence: Sentence) -> Sentence:
        return replace(sentence, frames=tuple(frames[predicate] for predicate in sorted(frames)))

    for number, line in read_lines(path):
        if not line.strip():
            continue
        words, frame = _read_line(line, path, number)
        if sentence is None or words != sentence.words or frame.predicate in frames:
            if sentence:
                yield whole(sentence)
            sentence, frames = Sentence(words, path=str(path), line=number), {}
        frames[frame.predicate] = frame
    if sentence:
        yield whole(sentence)


def _read_line(line: str, path: StrPath, number: int) -> tuple[tuple[str, ...], Frame]:
    before, _, after = line.rpartition(SEPARATOR) if SEPARATOR in line else (line, "", "")
    (position, *words), tags = split_cells(before) or [""], split_cells(after)
    if not (position.isdecimal() and len(position) < 10 and int(position) < len(words)):
        cause = f"{position[:20]!r} is not the position of one of the {len(words)} word(s)"
    elif tags and len(tags) != len(words):
        cause = f"there are {len(words)} word(s) but {len(tags)} tag(s)"
    elif wrong := [tag for tag in tags if not is_tag(tag)]:
        cause = f"{wrong[0]!r} is not a BIO tag"
    else:
        return tuple(words), Frame(int(position), legalize(tags))
    raise CorpusError(cause, _CURE, path, number)
