"""All measures of a predicted corpus against a gold one."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import zip_longest

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.corpus.tags import VERB
from lisa_tf.scoring.counts import Counts, percent
from lisa_tf.scoring.extras import ExtraCounts
from lisa_tf.scoring.roles import RoleCounts
from lisa_tf.scoring.semantic import dependencies
from lisa_tf.scoring.spelling import Speller
from lisa_tf.scoring.syntax import SyntaxCounts

_SAME_SENTENCES = "Both files must hold the same sentences, in the same order."


class Scores:
    """Running counts for every measure.

    Attributes:
        official: What `srl-eval.pl` counts.
        strict: The same, but predicates match by position and invented ones cost precision.
        semantic: What `eval09.pl` counts, where the gold roles sit on head words.
    """

    def __init__(self, *, match_names: bool = True) -> None:
        self.sentences = 0
        self.has_roles = False
        self.official = RoleCounts(strict=False, match_names=match_names)
        self.strict = RoleCounts(strict=True, match_names=False)
        self.predicates = Counts()
        self.semantic: Counts | None = None
        self.rolesets = Counts()
        self.has_rolesets = False
        self.syntax = SyntaxCounts()
        self.extras = ExtraCounts()

    def add(self, gold: Sentence, predicted: Sentence) -> None:
        """Counts one sentence."""
        if difference := predicted.differs_from(gold):
            raise predicted.refusal(difference, _SAME_SENTENCES)
        self.sentences += 1
        self.syntax.add(gold, predicted)
        self.extras.add(gold, predicted)
        if gold.frames is None:
            return
        self.has_roles |= predicted.frames is not None
        frames = [f for f in predicted.frames or () if f.predicate not in gold.undecided]
        self.official.add(gold.frames, frames)
        self.strict.add(gold.frames, frames)
        wanted, found = ({frame.predicate for frame in side} for side in (gold.frames, frames))
        self.predicates += Counts.of(wanted, found)
        if gold.has_head_roles:
            own = Counts.of(dependencies(gold.frames), dependencies(frames))
            self.semantic = own + (self.semantic or Counts())
        rolesets = {frame.predicate: frame.roleset for frame in frames}
        self.has_rolesets |= any(rolesets.values())
        hits = [
            f.roleset == rolesets[f.predicate]
            for f in gold.frames
            if f.sense and f.predicate in found
        ]
        self.rolesets += Counts(sum(hits), missed=hits.count(False))

    def find_mismatch(self) -> str | None:
        """Returns why the two sides seem not to be comparable, if they do."""
        found, roles = self.predicates, self.strict.by_role
        if not self.has_roles:
            is_one_sided = found.missed or not self.accuracies()
            return "The two do not both have roles, so none were scored." if is_one_sided else None
        if not found.correct and (found.missed or found.excess):
            return "No predicate is at the same word in both. Check the files' columns."
        wanted = {role for role, counts in roles.items() if counts.correct + counts.missed} - {VERB}
        given = {role for role, counts in roles.items() if counts.correct + counts.excess} - {VERB}
        if (wanted or given) and wanted.isdisjoint(given):
            sides = (", ".join(sorted(side)[:4]) or "none" for side in (wanted, given))
            return "No label is in both: the gold ones are {}, and the others {}.".format(*sides)
        return None

    def as_dict(self) -> dict[str, dict[str, float]]:
        """Returns the scores as `--json` prints them. What cannot be measured is absent."""
        if not self.has_roles:
            return self.accuracies()
        official, strict = self.official.overall, self.strict.overall
        perfect = percent(self.official.perfect, self.official.propositions)
        return {
            "srl": {**asdict(official), **official.rates(), "perfect": perfect},
            "srl_strict": {**asdict(strict), **strict.rates()},
            **({"semantic": self.semantic.rates()} if self.semantic else {}),
            "predicates": self.predicates.rates(),
            **self.accuracies(),
        }

    def accuracies(self) -> dict[str, dict[str, float]]:
        """Returns the measures of rolesets, tags, trees and further tasks.

        A label of a frame counts only if its predicate was found.
        """
        has_rolesets = self.has_rolesets and self.rolesets != Counts()
        rolesets = {"rolesets": {"accuracy": self.rolesets.recall}} if has_rolesets else {}
        return {**rolesets, **self.syntax.as_dict(), **self.extras.as_dict()}


def score(
    gold: Iterable[Sentence], predicted: Iterable[Sentence], *, match_names: bool = True
) -> Scores:
    """Scores two streams of the same sentences, and refuses them at their first difference."""
    scores = Scores(match_names=match_names)
    for expected, found in pair_up(gold, predicted):
        scores.add(expected, found)
    return scores


def pair_up(
    gold: Iterable[Sentence], predicted: Iterable[Sentence]
) -> Iterator[tuple[Sentence, Sentence]]:
    """Yields pairs of non-empty sentences, with roles spelt alike. None may be left over."""
    respell = Speller()
    pairs = zip_longest(filter(None, gold), filter(None, predicted))
    for number, (expected, found) in enumerate(pairs):
        if expected is None or found is None:
            cause = f"has no counterpart: the other file ends after {number} sentence(s)"
            raise (expected or found).refusal(cause, _SAME_SENTENCES)
        yield respell(expected, found)
