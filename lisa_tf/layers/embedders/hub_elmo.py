"""ELMo as a TF-Hub module."""

from typing import Any

import tensorflow as tf

from lisa_tf.features.graph.words import Frozen
from lisa_tf.files import StrPath
from lisa_tf.keras_base import register
from lisa_tf.layers.embedders.contextual import Contextual, ScalarMix
from lisa_tf.layers.embedders.hub_module import GOOGLE_ELMO, OUTPUTS, HubModule


@register
class HubElmo(Contextual):
    """A frozen ELMo module, and a learned mix of its three layers.

    A saved model or an export holds its own copy of the module.

    Args:
        handle: The module's URL or folder.
        units: The output's width. Leave it out: it is measured, and recorded so that a saved
            model can be rebuilt without opening `handle`.
    """

    has_assets = True

    def __init__(
        self, handle: StrPath = GOOGLE_ELMO, units: int | None = None, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.handle = str(handle)
        self.featurize: HubModule = HubModule(self.handle)
        self.mix = ScalarMix(len(OUTPUTS))
        self.units = units or self.featurize.opened.width

    @property
    def width(self) -> int:
        return self.units

    def all_layers(self, features: Frozen) -> tf.Tensor:
        return features.layers

    def fingerprint(self) -> str:
        return self.featurize.fingerprint()

    def resources(self) -> list[Any]:
        return [self.featurize.opened.loaded]

    def save_assets(self, directory: StrPath) -> None:
        """Copies the module into a model that is being saved."""
        self.featurize.copy_to(directory)

    def load_assets(self, directory: StrPath) -> None:
        """Uses the module of a saved model."""
        self.featurize = HubModule.from_copy_of(directory)
