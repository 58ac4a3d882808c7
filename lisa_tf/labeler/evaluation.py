"""Labels an annotated corpus while showing the model only what it is meant to see."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import tee

from lisa_tf.corpus.sentence import Sentence
from lisa_tf.labeler.labeler import Labeler
from lisa_tf.labeler.requests import report_error
from lisa_tf.scoring.scores import Scores, score

logger = logging.getLogger(__name__)


def relabel(
    labeler: Labeler, corpus: Iterable[Sentence], *, keep_predicates: bool, keep_parse: bool
) -> Iterator[Sentence]:
    """Yields the model's labels. A predicate that the corpus has too keeps its name there."""
    if keep_parse:
        warn_if_parse_is_unread(labeler)
    originals, copies = tee(corpus)
    requests = (conceal(sentence, keep_predicates, keep_parse) for sentence in copies)
    for answer, original in zip(labeler.annotate(requests), originals, strict=True):
        yield with_names_of(original, report_error(answer))


def warn_if_parse_is_unread(labeler: Labeler) -> None:
    """Tells a user who supplies trees if the model will ignore them."""
    if not labeler.abilities.reads_parse:
        logger.warning("The model reads no parse, so the one supplied changes no role.")


def with_names_of(gold: Sentence, answer: Sentence) -> Sentence:
    """Returns `answer`, with each predicate that `gold` has too under its name there."""
    if not (answer.frames and gold.frames):
        return answer
    lemmas = {frame.predicate: frame.lemma for frame in gold.frames}
    frames = tuple(frame.named(lemmas.get(frame.predicate)) for frame in answer.frames)
    return replace(answer, frames=frames)


def evaluate(
    labeler: Labeler,
    corpus: Sequence[Sentence],
    *,
    keep_predicates: bool,
    keep_parse: bool,
    inputs: Iterable[Sentence] | None = None,
) -> Scores:
    """Scores a model on a corpus. Predicates match by position.

    Args:
        inputs: The same sentences with other parses, to show the model in their place.
    """
    predicted = relabel(
        labeler, inputs or corpus, keep_predicates=keep_predicates, keep_parse=keep_parse
    )
    return score(corpus, predicted, match_names=False)


def conceal(sentence: Sentence, keep_predicates: bool, keep_parse: bool) -> Sentence:
    """Returns a gold sentence without the annotation that a model is to predict."""
    if keep_predicates and sentence and sentence.frames is None:
        cure = "Pass a .bio file, or leave out --predicates gold."
        raise sentence.refusal("comes with no predicates", cure)
    if keep_parse and sentence and sentence.heads is None:
        raise sentence.refusal("has no parse", "Fill in its heads, or leave out --parse given.")
    return replace(
        sentence,
        pos=None,
        undecided=(),
        known_heads=None,
        frames=sentence.frames if keep_predicates else None,
        heads=sentence.heads if keep_parse else None,
        relations=sentence.relations if keep_parse else None,
    )
