"""The names that gin files may use.

They are registered here and not decorated, so that Python callers never see gin's global state.
"""

import inspect
from dataclasses import fields, is_dataclass
from typing import Any

import gin

from lisa_tf import layers, models
from lisa_tf.corpus import Columns
from lisa_tf.corpus.propbank.examples import frame_examples
from lisa_tf.corpus.propbank.frame_files import frame_lexicon
from lisa_tf.features.batching import Batching
from lisa_tf.training import Experiment, Optimization, Selection, Source
from lisa_tf.training import embedders as inputs
from lisa_tf.training.optimizers import Adadelta, Adam
from lisa_tf.training.schedules import InverseSqrt, Triangle

_CONFIGURABLES: list[Any] = [
    *(Experiment, Columns, Batching, Optimization, Selection),
    *(Source, frame_examples, frame_lexicon),
    *(Adam, Adadelta, InverseSqrt, Triangle),
    *(inputs.words, inputs.spelling, inputs.elmo, inputs.transformer),
    *(models.Lisa, models.Sizes, models.Wiring, models.Dropouts, models.LossWeights),
    *(models.BiLstm, models.Flagship, models.Parser, models.Decoding),
    *(layers.TreeGru, layers.ShortestPath, layers.TreePosition, layers.Pattern),
]
_FROM_TRAINING = ("self", "kwargs", "labels", "embedder", "syntax", "lexicon", "sentences")


def _register(target: Any) -> list[str]:
    names = inspect.signature(target.__init__ if inspect.isclass(target) else target).parameters
    # Without this list, gin would accept any misspelling for a layer that takes **kwargs.
    allowed = [name for name in names if name not in _FROM_TRAINING]
    if is_dataclass(target):
        allowed = [field.name for field in fields(target)]
    gin.register(target.__name__, module="lisa_tf", allowlist=allowed)(target)
    return allowed


PARAMETERS = {target.__name__: _register(target) for target in _CONFIGURABLES}
