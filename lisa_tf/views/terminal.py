"""Results for people to read in a terminal."""

import re
from textwrap import shorten

from lisa_tf.corpus.propbank.meanings import Meanings
from lisa_tf.corpus.results import FrameResult, Result

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def format_text(result: Result, meanings: Meanings | None = None) -> str:
    """Returns the sentence, then each predicate and its roles; for a parser, each word's head."""
    words = result["words"]
    lines = [on_one_line(result.get("text") or " ".join(words))]
    if "error" in result:
        lines.append(f"  error: {result['error']}")
    elif "frames" not in result and "heads" in result:
        relations = result.get("relations") or ["head"] * len(words)
        for word, head, relation in zip(words, result["heads"], relations, strict=True):
            lines.append(f"  {word} <-{relation}- {words[head - 1] if head else 'ROOT'}")
    frames = result.get("frames", [])
    meanings = meanings or Meanings()
    labels = (_label(a["role"], f, meanings) for f in frames for a in f["arguments"])
    width = max(map(len, labels), default=0)
    for frame in frames:
        lines += _frame_lines(frame, words[frame["predicate"]], width, meanings)
    return "".join(f"{printable(line)}\n" for line in lines) + "\n"


def printable(text: str) -> str:
    """Spells out the characters that a terminal would obey rather than show."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def _frame_lines(frame: FrameResult, word: str, width: int, meanings: Meanings) -> list[str]:
    lines = [f"  {word} ({frame['roleset']})" if "roleset" in frame else f"  {word}"]
    if meaning := meanings.of_roleset(frame.get("roleset")):
        lines[0] += f": {meaning}"
    for argument in frame["arguments"]:
        score = f"{argument['score']:4.0%}  " if "score" in argument else ""
        label = _label(argument["role"], frame, meanings).ljust(width)
        lines.append(f"    {label}  {score}{on_one_line(argument['text'])}")
    return lines


def _label(role: str, frame: FrameResult, meanings: Meanings) -> str:
    meaning = meanings.of_role(frame.get("roleset"), role)
    return f"{role} ({shorten(meaning, 32, placeholder='...')})" if meaning else role


def on_one_line(text: str) -> str:
    """Makes one space of each run of white space."""
    return " ".join(text.split())
