"""Scores as text: the table of `srl-eval.pl`, then the measures that it lacks."""

from lisa_tf.corpus.tags import VERB
from lisa_tf.scoring.counts import Counts, percent
from lisa_tf.scoring.scores import Scores

_RULE = "-" * 60


def format_report(scores: Scores) -> str:
    """Returns the report that `lisa score` and `lisa evaluate` print."""
    lines = []
    if scores.has_roles:
        lines += _official_table(scores)
        lines += [_row("Strict", scores.strict.overall), _row("Predicates", scores.predicates)]
        lines += [_row("Semantic", scores.semantic)] if scores.semantic else []
    for group, measures in scores.accuracies().items():
        for name, value in measures.items():
            title = name if group == "parse" else f"{group} {name}".removesuffix(" accuracy")
            lines.append(f"{title.upper():>10}   {value:6.2f}")
    return "\n".join(lines)


def _official_table(scores: Scores) -> list[str]:
    counts = scores.official
    roles = sorted(counts.by_role)
    return [
        f"Number of Sentences    :      {scores.sentences:6d}",
        f"Number of Propositions :      {counts.propositions:6d}",
        f"Percentage of perfect props : {percent(counts.perfect, counts.propositions):6.2f}",
        "",
        "              corr.  excess  missed    prec.    rec.      F1",
        _RULE,
        _row("Overall", counts.overall),
        "-" * 10,
        *(_row(role, counts.by_role[role]) for role in roles if role != VERB),
        _RULE,
        *(_row(role, counts.by_role[role]) for role in roles if role == VERB),
        _RULE,
    ]


def _row(name: str, counts: Counts) -> str:
    return (
        f"{name:>10}   {counts.correct:6d}  {counts.excess:6d}  {counts.missed:6d}"
        f"   {counts.precision:6.2f}  {counts.recall:6.2f}  {counts.f1:6.2f}"
    )
