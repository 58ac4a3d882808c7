"""Scores of further tasks: accuracy, and for BIO tags the precision, recall and F1 of spans."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from lisa_tf.corpus.sentence import NO_TAG, Sentence
from lisa_tf.corpus.tags import OUTSIDE, Span, is_tag, legalize, to_spans
from lisa_tf.scoring.counts import Counts, percent


@dataclass
class _TaskCounts:
    labels: int = 0
    correct: int = 0
    spans: Counts = field(default_factory=Counts)
    is_bio: bool = True
    is_predicted: bool = False


class ExtraCounts:
    """Counts over the words that have a gold label, and the frames that were found."""

    def __init__(self) -> None:
        self._tasks: defaultdict[str, _TaskCounts] = defaultdict(_TaskCounts)

    def add(self, gold: Sentence, predicted: Sentence) -> None:
        """Counts one sentence. A word's label that the prediction leaves out is wrong."""
        for task, wanted in (gold.extras or {}).items():
            counts, found = self._tasks[task], (predicted.extras or {}).get(task)
            counts.is_predicted |= found is not None
            found = found or (NO_TAG,) * len(wanted)
            pairs = [pair for pair in zip(wanted, found, strict=True) if pair[0] != NO_TAG]
            counts.labels += len(pairs)
            counts.correct += sum(right == own for right, own in pairs)
            counts.is_bio &= all(is_tag(right) for right, _ in pairs)
            if counts.is_bio:
                counts.spans += Counts.of(_spans(wanted, wanted), _spans(found, wanted))
        for task, right, own in _frame_labels(gold, predicted):
            counts = self._tasks[task]
            counts.labels += 1
            counts.correct += right == own
            counts.is_bio = False
            counts.is_predicted |= own is not None

    def as_dict(self) -> dict[str, dict[str, float]]:
        """Returns the measures of each task for which both sides had labels."""
        return {
            task: {
                "accuracy": percent(counts.correct, counts.labels),
                **(counts.spans.rates() if counts.is_bio else {}),
            }
            for task, counts in sorted(self._tasks.items())
            if counts.is_predicted and counts.labels
        }


def _spans(tags: Sequence[str], gold: Sequence[str]) -> set[Span]:
    """Returns the spans of `tags`, outside the words whose gold label is unknown."""
    pairs = zip(tags, gold, strict=True)
    known = [tag if is_tag(tag) and right != NO_TAG else OUTSIDE for tag, right in pairs]
    return set(to_spans(legalize(known)))


def _frame_labels(gold: Sentence, predicted: Sentence) -> Iterator[tuple[str, str, str | None]]:
    """Yields the task, the gold label and the predicted one, for each predicate that both have."""
    found = {frame.predicate: frame.extras or {} for frame in predicted.frames or ()}
    for frame in gold.frames or ():
        for task, label in (frame.extras or {}).items():
            if frame.predicate in found:
                yield task, label, found[frame.predicate].get(task)
