"""All measures of a predicted corpus against a gold one."""

from collections.abc import Iterable
from dataclasses import asdict
from itertools import zip_longest

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.scoring.counts import Counts, percent
from lisa_tf.scoring.roles import RoleCounts
from lisa_tf.scoring.syntax import SyntaxCounts

_SAME_SENTENCES = "Both files must hold the same sentences, in the same order."


class Scores:
    """Running counts for every measure.

    Attributes:
        official: What `srl-eval.pl` counts.
        strict: The same, but predicates match by position and invented ones cost precision.
    """

    def __init__(self, *, match_names: bool = True) -> None:
        self.sentences = 0
        self.has_roles = False
        self.official = RoleCounts(strict=False, match_names=match_names)
        self.strict = RoleCounts(strict=True, match_names=False)
        self.predicates = Counts()
        self.syntax = SyntaxCounts()

    def add(self, gold: Sentence, predicted: Sentence) -> None:
        """Counts one sentence."""
        if difference := predicted.differs_from(gold):
            raise predicted.refusal(difference, _SAME_SENTENCES)
        self.sentences += 1
        self.syntax.add(gold, predicted)
        if gold.frames is None:
            return
        self.has_roles |= predicted.frames is not None
        frames = predicted.frames or ()
        self.official.add(gold.frames, frames)
        self.strict.add(gold.frames, frames)
        wanted, found = ({frame.predicate for frame in side} for side in (gold.frames, frames))
        self.predicates += Counts(len(wanted & found), len(found - wanted), len(wanted - found))

    def as_dict(self) -> dict[str, dict[str, float]]:
        """Returns the scores as `--json` prints them. What cannot be measured is absent."""
        if not self.has_roles:
            return self.syntax.as_dict()
        official, strict = self.official.overall, self.strict.overall
        perfect = percent(self.official.perfect, self.official.propositions)
        return {
            "srl": {**asdict(official), **official.rates(), "perfect": perfect},
            "srl_strict": {**asdict(strict), **strict.rates()},
            "predicates": self.predicates.rates(),
            **self.syntax.as_dict(),
        }


def score(
    gold: Iterable[Sentence], predicted: Iterable[Sentence], *, match_names: bool = True
) -> Scores:
    """Scores two streams of the same sentences, and refuses them at their first difference."""
    scores = Scores(match_names=match_names)
    for expected, found in zip_longest(filter(None, gold), filter(None, predicted)):
        if expected is None or found is None:
            cause = f"has no counterpart: the other file ends after {scores.sentences} sentence(s)"
            raise (expected or found).refusal(cause, _SAME_SENTENCES)
        scores.add(expected, found)
    return scores
