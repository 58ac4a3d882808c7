"""A parser in front of a labeller: the first paper's +D&M, and the second paper's whole system."""

import logging
from dataclasses import replace
from typing import Any

from lisa_tf.errors import ModelError
from lisa_tf.features.abilities import Abilities
from lisa_tf.features.batch import Batch
from lisa_tf.keras_base import register
from lisa_tf.models.model import Model
from lisa_tf.models.outputs import with_parse
from lisa_tf.models.records import Reading

logger = logging.getLogger(__name__)


@register
class Pipeline(Model):
    """Gives `labeller` the parse of `parser`, for each sentence that comes without one."""

    def __init__(self, parser: Model, labeller: Model, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if not parser.abilities.parses or parser.abilities.needs_predicates:
            cure = "Train one with ewt-parser-small or conll05-parser."
            raise ModelError("the model given as the parser cannot parse by itself", cure)
        if not labeller.abilities.reads_parse:
            raise ModelError("the model reads no parse", "Leave out --parser.")
        known = set(labeller.abilities.relations)
        if known and len(set(parser.labels.relations) & known) <= len(parser.labels.relations) / 2:
            logger.warning(
                "The model knows half or fewer of the parser's relations. The two may follow "
                "different schemes, which makes roles worse."
            )
        self.parser = parser
        self.labeller = labeller
        self.labels = replace(labeller.labels, relations=parser.labels.relations)
        self.decoder = labeller.decoder
        self.heads = {**parser.heads, **labeller.heads}
        self.base_models = (*parser.base_models, *labeller.base_models)

    @property
    def abilities(self) -> Abilities:
        return replace(self.labeller.abilities, parses=True)

    def read(self, batch: Batch) -> Reading:
        parse = self.parser.read(batch)
        reading = self.labeller.read(with_parse(batch, parse))
        return replace(
            parse,
            pos=reading.pos if parse.pos is None else parse.pos,
            predicate_odds=reading.predicate_odds,
            score_roles=reading.score_roles,
            name_rolesets=reading.name_rolesets,
            offer_rolesets=reading.offer_rolesets,
            extras={**parse.extras, **reading.extras},
            word_states=reading.word_states,
        )
