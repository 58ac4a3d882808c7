"""Results for people to read in a terminal."""

import re

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.corpus.tags import to_spans

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def format_text(sentence: Sentence) -> str:
    """Returns the sentence, then a line per predicate; a line per word for a parser's output."""
    words = sentence.words
    lines = [" ".join(words)]
    if sentence.error:
        lines.append(f"  error: {sentence.error}")
    elif sentence.frames is None and sentence.heads:
        relations = sentence.relations or ["head"] * len(words)
        for word, head, relation in zip(words, sentence.heads, relations, strict=True):
            lines.append(f"  {word} <-{relation}- {words[head - 1] if head else 'ROOT'}")
    for frame in sentence.frames or ():
        spans = to_spans(frame.tags)
        roles = " ".join(f"[{role}: {' '.join(words[start:end])}]" for role, start, end in spans)
        lines.append(f"  {words[frame.predicate]}: {roles}")
    return "".join(f"{printable(line)}\n" for line in lines) + "\n"


def printable(text: str) -> str:
    """Spells out the characters that a terminal would obey rather than show."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)
