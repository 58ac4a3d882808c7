"""The example sentences of PropBank's frame files, as a corpus.

An example labels one predicate. Its tags, its tree and its other predicates are unknown.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from lisa_tf.corpus.propbank.frame_files import frame_lexicon, read_rolesets
from lisa_tf.corpus.sentence import Frame, Sentence
from lisa_tf.corpus.tags import VERB, Span, to_tags

# The Penn Treebank's spellings, and what ordinary text has for them.
_SPELLINGS = {
    **{"``": '"', "''": '"', "`": "'", "/.": ".", "/?": "?"},
    **{"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"},
}
_ROLE = re.compile(
    r"([CR]-)?ARG([0-6]|M-(ADJ|ADV|CAU|COM|CXN|DIR|DIS|EXT|GOL|LOC|LVB|MNR|MOD|NEG|PR[DPR]|REC|TMP))"
)
_TRACE = "*"


def frame_examples(folder: str | None = None) -> Iterator[Sentence]:
    """The examples in a folder of frame files; by default those that `lisa data frames` fetched.

    Those that cannot be trusted are left out: see docs/data.md.
    """
    lexicon = frame_lexicon(folder)
    # A sentence that illustrates several rolesets is read once, with all of them.
    found: dict[tuple[str, ...], dict[int, Frame]] = defaultdict(dict)
    for roleset in read_rolesets(folder):
        for example in roleset.iterfind("example"):
            words = example.findtext("text", "").split()
            frame = _read_frame(example, words)
            if frame and lexicon.offers(words[frame.predicate].lower(), roleset.get("id")):
                frames = found[tuple(_SPELLINGS.get(word, word) for word in words)]
                frames.setdefault(frame.predicate, frame.with_roleset(roleset.get("id")))
    for sentence, frames in found.items():
        yield Sentence(
            sentence,
            frames=tuple(frames[position] for position in sorted(frames)),
            undecided=tuple(n for n in range(len(sentence)) if n not in frames),
            document="frames",
        )


def _read_frame(example: Any, words: list[str]) -> Frame | None:
    # Where a trace holds a role, the words that it stands for are left unlabelled.
    if any(_TRACE in word for word in words):
        return None
    try:
        [relation] = example.iterfind("propbank/rel")
        positions = sorted(map(int, relation.get("relloc", "").split()))
        spans = _predicate_spans(positions)
        for argument in example.iterfind("propbank/arg"):
            # Purpose was once called PNC.
            role = argument.get("type", "").replace("ARGM-PNC", "ARGM-PRP")
            span = Span(role, int(argument.get("start", "")), int(argument.get("end", "")) + 1)
            quoted = (argument.text or "").split()
            if not (_ROLE.fullmatch(role) and quoted and quoted == words[span.start : span.end]):
                return None
            spans.append(span)
    except ValueError:  # No predicate, or a position that is "?".
        return None
    spans.sort(key=lambda span: span.start)
    is_inside = positions and spans[0].start >= 0 and spans[-1].end <= len(words)
    if not is_inside or any(left.end > right.start for left, right in pairwise(spans)):
        return None
    return Frame(positions[0], to_tags(spans, len(words)))


def _predicate_spans(positions: list[int]) -> list[Span]:
    """Returns one span for "turn off", and a continuation too for "turn it off"."""
    spans: list[Span] = []
    for position in positions:
        if spans and spans[-1].end == position:
            spans[-1] = spans[-1]._replace(end=position + 1)
        else:
            spans.append(Span(f"C-{VERB}" if spans else VERB, position, position + 1))
    return spans
