"""Entities: who and what a document speaks of. docs/entities.md describes the method.

`linking` runs the steps. `phrases` finds the possible mentions, `turns` the speakers, and
`features` turns both into the linker's inputs. `decoding` makes chains of its outputs, with the
help of `names`, `voting`, `agreement` and `dialogue`. `cells` fills the columns of the events.
"""

from lisa_tf.events.entities.linking import link_entities

__all__ = ["link_entities"]
