"""Several models as one: a product of experts, decoded once."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any

import tensorflow as tf

from lisa_tf.decoding.graph.trees import best_trees, choose_heads
from lisa_tf.errors import ModelError
from lisa_tf.features.abilities import Abilities
from lisa_tf.features.batch import Batch
from lisa_tf.features.graph.vocabulary import Vocabulary
from lisa_tf.keras_base import register
from lisa_tf.models.heads.role_decoder import Decoding, RoleDecoder
from lisa_tf.models.model import Model
from lisa_tf.models.outputs import choose_predicates, with_parse
from lisa_tf.models.records import Reading


@register
class Ensemble(Model):
    """Averages its members' log-probabilities of predicates, arcs, relations, roles and extras.

    A member that cannot parse or find predicates gets them from those that can. The POS tags and
    the rolesets are those of the first member that has any.
    """

    def __init__(self, members: Sequence[Model], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.members = list(members)
        _check_labels(members)
        self.labels = next((m for m in members if m.abilities.parses), members[0]).labels
        self.relations = Vocabulary(self.labels.relations)
        self.base_models = tuple(base for member in members for base in member.base_models)
        for member in members:
            for task, head in member.heads.items():
                self.heads.setdefault(task, head)
        if decoders := [member.decoder for member in members if member.decoder]:
            self.decoder = _MeanDecoder(decoders)

    @property
    def abilities(self) -> Abilities:
        each = [member.abilities for member in self.members]
        # Members that need no parse run first, so only one of those can find their predicates.
        first = [one.finds_predicates for one in each if not one.needs_parse]
        return Abilities(
            labels_roles=each[0].labels_roles,
            finds_predicates=any(first or [one.finds_predicates for one in each]),
            parses=any(one.parses for one in each),
            reads_parse=any(one.reads_parse for one in each),
            relations=next((one.relations for one in each if one.relations), ()),
        )

    def read(self, batch: Batch) -> Reading:
        readings: list[Reading] = []
        for member in sorted(self.members, key=_needs):
            needs_parse, needs_predicates = _needs(member)
            so_far, own = self._combine(readings, batch), batch
            if needs_parse:
                own = with_parse(own, so_far)
            if needs_predicates:
                own = own._replace(predicates=choose_predicates(batch, so_far.predicate_odds))
            readings.append(member.read(own))
        return self._combine(readings, batch)

    def _combine(self, readings: Sequence[Reading], batch: Batch) -> Reading:
        def collect(name: str) -> list[Any]:
            return [value for r in readings if (value := getattr(r, name)) is not None]

        def mean_scorer(scorers: list[Any]) -> Any:
            return lambda query: _mean([tf.nn.log_softmax(score(query)) for score in scorers])

        all_extras = collect("extras")
        reading = Reading(pos=next(iter(collect("pos")), None))
        reading.name_rolesets = next(iter(collect("name_rolesets")), None)
        reading.offer_rolesets = next((r.offer_rolesets for r in readings if r.name_rolesets), None)
        if odds := collect("predicate_odds"):
            reading.predicate_odds = _mean(odds)
        if arcs := collect("arcs"):
            reading.arcs = _mean([tf.nn.log_softmax(logits) for logits in arcs])
            reading.heads = choose_heads(reading.arcs, batch.heads, batch.lengths, best_trees)
        if scorers := collect("score_relations"):
            reading.score_relations = scorer = mean_scorer(scorers)
            own = self.relations.to_strings(tf.argmax(scorer(reading.heads), -1, tf.int32))
            reading.relations = tf.where(batch.relations != "", batch.relations, own)
        if scorers := collect("score_roles"):
            reading.score_roles = mean_scorer(scorers)
        reading.extras = {
            task: _mean(
                [tf.nn.log_softmax(extras[task]) for extras in all_extras if task in extras]
            )
            for task in self.heads
            if any(task in extras for extras in all_extras)
        }
        return reading


class _MeanDecoder(RoleDecoder):
    def __init__(self, decoders: Sequence[RoleDecoder]) -> None:
        means: dict[str, Any] = {
            name: fmean(getattr(decoder.decoding, name) for decoder in decoders)
            for name in ("temperature", "min_confidence")
        }
        unique_roles = all(decoder.decoding.unique_roles for decoder in decoders)
        super().__init__(decoders[0].labels, Decoding(**means, unique_roles=unique_roles))
        self._potentials = [decoder.potentials for decoder in decoders]

    def potentials(self) -> tuple[tf.Tensor, ...]:
        return tuple(map(_mean, zip(*(compute() for compute in self._potentials), strict=True)))


def _needs(member: Model) -> tuple[bool, bool]:
    return member.abilities.needs_parse, member.abilities.needs_predicates


def _mean(tensors: Sequence[tf.Tensor]) -> tf.Tensor:
    return tf.add_n(tensors) / len(tensors)


def _check_labels(members: Sequence[Model]) -> None:
    if len({member.abilities.labels_roles for member in members}) != 1:
        cure = "List only labellers, and pass a parser with --parser."
        raise ModelError("an ensemble must be all labellers or all parsers", cure)
    # For each kind of label, the number of each member that predicts it, and that member's labels.
    label_sets: dict[str, list[tuple[int, Sequence[str]]]] = defaultdict(list)
    for number, member in enumerate(members, 1):
        if member.abilities.labels_roles:
            label_sets["tags"].append((number, member.labels.tags))
        if member.abilities.parses:
            label_sets["relations"].append((number, member.labels.relations))
        for task, head in member.heads.items():
            label_sets[f"labels for {task}"].append((number, head.classes))
    for name, ((first, expected), *others) in label_sets.items():
        for number, labels in others:
            if list(labels) == list(expected):
                continue
            sides = (first, set(expected) - set(labels)), (number, set(labels) - set(expected))
            odd = [f"only member {n} has {', '.join(sorted(own)[:8])}" for n, own in sides if own]
            raise ModelError(
                f"the members' {name} differ: {'; '.join(odd) or 'they are in another order'}",
                "Train them on the same files; `lisa ensemble` holds out folds itself.",
            )
