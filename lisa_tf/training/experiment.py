"""Everything that decides a run's result. Devices and folders are no part of it."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from numbers import Real
from pathlib import Path
from typing import Any

import keras
import numpy as np

from lisa_tf.corpus import Columns, Sentence, read_corpus
from lisa_tf.corpus.datasets.places import find_split, split_if_built
from lisa_tf.corpus.folds import deal_into_folds
from lisa_tf.corpus.formats.reading import FORMATS, stream_corpus
from lisa_tf.corpus.on_disk import shapes_of
from lisa_tf.corpus.propbank.lexicon import Lexicon
from lisa_tf.corpus.sentence import MAX_TOKENS
from lisa_tf.decoding.transitions import with_transition_file
from lisa_tf.errors import ConfigError, CorpusError, suggest
from lisa_tf.features.batching import Batching
from lisa_tf.features.labels import Labels
from lisa_tf.labeler.loading import saved_model_of
from lisa_tf.layers.embedders.base import Concatenation, Embedder
from lisa_tf.layers.syntax.base import SyntaxEncoder
from lisa_tf.layers.syntax.combination import Combination
from lisa_tf.models import Head, Model
from lisa_tf.storage.provenance import describe_base
from lisa_tf.training.new_labels import load_extended
from lisa_tf.training.optimizers import Adadelta, Adam
from lisa_tf.training.sources import Source
from lisa_tf.training.warm_start import copy_matching_weights

logger = logging.getLogger(__name__)

MakeSyntax = Callable[[Labels], SyntaxEncoder]

METRICS = (
    *(
        f"{g}.{m}"
        for g in ("srl_strict", "srl", "semantic", "predicates")
        for m in ("f1", "precision", "recall")
    ),
    *("srl.perfect", "pos.accuracy", "parse.uas", "parse.las", "rolesets.accuracy"),
)


@dataclass(frozen=True)
class Optimization:
    """How weights are updated.

    Attributes:
        schedule: A function of the step and the total number of steps, whose result multiplies
            the learning rates. By default they are constant.
        pretrained_learning_rate: The rate of a fine-tuned transformer.
        clip_norm: Gradients are clipped to this global norm; 0 for no clipping.
        average_decay: The decay of an exponential moving average of the weights, which is what
            gets evaluated and saved; 0 for none. It is lowered early in a run, so that the average
            covers at most about the last tenth of the steps.
        max_steps: Ends the run sooner than `epochs` would.
        mixed_precision: Compute in bfloat16. Weights, losses and the saved model stay float32.
        embedding_factor: Multiplies `learning_rate` for embedding tables. They learn slowly
            otherwise: their values are larger than a kernel's, and a step reads few of their rows.
        weight_decay: Each step shrinks every matrix by this times its learning rate, as in AdamW.
            Embeddings, biases and gains do not shrink.
    """

    optimizer: Adam | Adadelta = field(default_factory=Adam)
    schedule: Callable[[int, int], float] | None = None
    learning_rate: float = 0.001
    pretrained_learning_rate: float = 2e-4
    clip_norm: float = 5.0
    average_decay: float = 0.0
    epochs: int = 100
    max_steps: int | None = None
    mixed_precision: bool = False
    embedding_factor: float = 1.0
    weight_decay: float = 0.0

    @contextmanager
    def precision(self) -> Iterator[None]:
        """Gives this run's precision to the layers that are made or loaded within."""
        previous = keras.config.dtype_policy()
        keras.config.set_dtype_policy("mixed_bfloat16" if self.mixed_precision else previous)
        try:
            yield
        finally:
            keras.config.set_dtype_policy(previous)

    def __post_init__(self) -> None:
        check_numbers(self, ["learning_rate", "pretrained_learning_rate", "clip_norm"], Real, 0)
        check_numbers(self, ["embedding_factor", "weight_decay"], Real, 0)
        check_numbers(self, ["average_decay"], Real, 0, 1)
        check_numbers(self, ["epochs", "max_steps"], int, 1)


@dataclass(frozen=True)
class Selection:
    """How the dev files choose the model.

    Attributes:
        metric: A score, named as in `lisa evaluate --json`.
        every_steps: How often to evaluate; by default after each epoch.
        patience: Stop after this many evaluations without a new best; by default never.
        keep: How many of the best models to keep.
        gold_predicates: Evaluate with given predicates, even if the model can find them.
    """

    metric: str = "srl_strict.f1"
    every_steps: int | None = None
    patience: int | None = None
    keep: int = 1
    gold_predicates: bool = False

    def __post_init__(self) -> None:
        check_numbers(self, ["every_steps", "patience", "keep"], int, 1)


@dataclass(frozen=True)
class Experiment:
    """A model, its data and how it is trained.

    Attributes:
        model: Makes the model from labels, an embedder and, if there is one, `syntax`.
        inputs: Each makes an embedder from the training sentences. Several are concatenated.
        syntax: Makes a syntax encoder from labels. Several, in a list, are concatenated.
        init_from: A saved model to fine-tune, in place of `model`, `inputs` and `syntax`.
        corpus: Without `train_files`, use the files that `lisa data` built under this name.
        dev_files: Without any, the last model is kept.
        file_format: The format of the files; by default it is recognised from their contents.
        transition_stats: The original's `transition_probs.tsv`, in place of our own counts.
        max_length: Longer training sentences are left out.
        folds: Splits the training sentences into this many folds; see `held_out`.
        held_out: The fold, from 0, that is not trained on. Labels still come from all folds.
        sources: More to train on, each with its own weight and schedule.
        avoid_files: A sentence of `sources` is left out if it shares 7 consecutive words with one
            in these files, in the dev files, or in the test file of `corpus`.
        lexicon: Makes the lexicon of a `Flagship`.
        warm_start: A saved model, of this design or another, whose weights start the new model's.
        heads: Each makes the `Head` of a further task from labels.
    """

    model: Callable[..., Model] | None = None
    inputs: Sequence[Callable[[Sequence[Sentence]], Embedder]] = ()
    syntax: MakeSyntax | Sequence[MakeSyntax] | None = None
    train_files: Sequence[str] = ()
    dev_files: Sequence[str] = ()
    columns: Columns = field(default_factory=Columns)
    transition_stats: str | None = None
    max_length: int = MAX_TOKENS
    folds: int = 5
    held_out: int | None = None
    batching: Batching = field(default_factory=Batching)
    optimization: Optimization = field(default_factory=Optimization)
    selection: Selection = field(default_factory=Selection)
    seed: int = 0
    init_from: str | None = None
    corpus: str | None = None
    file_format: str | None = None
    sources: Sequence[Source] = ()
    avoid_files: Sequence[str] = ()
    lexicon: Callable[[], Lexicon] | None = None
    warm_start: str | None = None
    heads: Sequence[Callable[[Labels], Head]] = ()

    def __post_init__(self) -> None:
        if not (self.init_from or (self.model and self.inputs)):
            cure = "Name a whole experiment first; `lisa configs` lists them."
            raise ConfigError("the configuration has no model, or no input", cure)
        if self.file_format not in (None, *FORMATS):
            cause = f"Experiment.file_format is {self.file_format!r}"
            raise ConfigError(cause, f"Use one of {', '.join(FORMATS)}.")
        check_numbers(self, ["seed"], int, 0, 2**31)
        check_numbers(self, ["max_length"], int, 1, MAX_TOKENS + 1)
        check_numbers(self, ["folds"], int, 2)
        check_numbers(self, ["held_out"], int, 0, self.folds)
        for name in ("inputs", "heads", "train_files", "dev_files", "sources", "avoid_files"):
            if not isinstance(getattr(self, name), list | tuple):
                raise ConfigError(f"Experiment.{name} is not a list", "Put it in [brackets].")
        if not all(isinstance(source, Source) for source in self.sources):
            cure = "Write each as @name/Source(), with the parentheses."
            raise ConfigError("Experiment.sources holds what is not a Source", cure)
        # A head adds scores under its own name, which `Selector` checks once there is a model.
        if (metric := self.selection.metric) not in METRICS and not (self.heads or self.init_from):
            cure = f"{suggest(str(metric), METRICS)}The scores are {', '.join(METRICS)}."
            raise ConfigError(f"there is no score {metric!r} to select by", cure)
        if self.init_from and self.warm_start:
            cure = "--init_from keeps the model's design, and --warm_start takes CONFIG's. Use one."
            raise ConfigError("the run has two models to start from", cure)

    def read_training_files(self) -> list[Sentence]:
        """Returns the sentences of all folds."""
        return self._read(read_corpus, self.train_files, "train")

    def stream_training_files(self) -> Iterator[Sentence]:
        """Yields the same one at a time, so that there is no limit on their number."""
        return self._read(stream_corpus, self.train_files, "train")

    def read_dev_files(self) -> list[Sentence]:
        """Returns the sentences that choose the model."""
        return self._read(read_corpus, self.dev_files, "dev")

    def read_avoided(self) -> list[Sentence]:
        """Returns the held-out sentences, besides dev's, that sources must not overlap."""
        test = self.corpus and split_if_built(self.corpus, "test")
        return read_corpus(self.avoid_files, self.columns) + read_corpus([test] if test else [])

    def training_rows(self, corpus: Sequence[Sentence]) -> np.ndarray:
        """Returns the indices of the sentences of `corpus` that are trained on."""
        part = np.arange(len(corpus))
        if self.held_out is not None:
            part = part[np.array(deal_into_folds(corpus, self.folds)) != self.held_out]
        kept = part[shapes_of(corpus)[part, 0] <= self.max_length]
        if not len(kept):
            cause = f"no sentence of up to {self.max_length} words is left to train on"
            raise CorpusError(cause, "Put a blank line between sentences.", corpus[0].path)
        if len(kept) < len(part):
            message = "Left out %d training sentence(s) of over %d words."
            logger.warning(message, len(part) - len(kept), self.max_length)
        return kept

    def make_model(self, corpus: Sequence[Sentence], part: Sequence[Sentence]) -> Model:
        """Returns a new model with the labels of `corpus` and the words of its training `part`."""
        labels = Labels.count(corpus)
        if (base := self.base_model()) is None:
            return self._new_model(labels, part)
        model = old = load_extended(base, labels)
        if self.warm_start:
            model = self._new_model(old.labels, part)
            copy_matching_weights(old, model, part)
        model.base_models = (describe_base(base), *old.base_models)
        return model

    def base_model(self) -> Path | None:
        """Returns the folder of the saved model that `init_from` or `warm_start` names."""
        name = self.init_from or self.warm_start
        return saved_model_of(name) if name else None

    def _new_model(self, labels: Labels, part: Sequence[Sentence]) -> Model:
        assert self.model
        options: dict[str, Any] = {}
        if self.lexicon:
            options["lexicon"] = lexicon = self.lexicon()
            labels = replace(labels, rolesets=lexicon.missing(labels.rolesets))
        if self.transition_stats:
            labels = with_transition_file(labels, self.transition_stats)
        embedders = [make(part) for make in self.inputs]
        embedder = embedders[0] if len(embedders) == 1 else Concatenation(embedders)
        if encoders := [make(labels) for make in self.syntax_makers]:
            options["syntax"] = encoders[0] if len(encoders) == 1 else Combination(encoders)
        if self.heads:
            options["heads"] = [make(labels) for make in self.heads]
        return self.model(labels, embedder, **options)

    @property
    def syntax_makers(self) -> list[MakeSyntax]:
        """`syntax` as a list."""
        return [self.syntax] if callable(self.syntax) else list(self.syntax or ())

    def _read(self, read: Callable[..., Any], files: Sequence[str], split: str) -> Any:
        if self.corpus and not (self.train_files or files):
            if (
                split == "dev"
                and not split_if_built(self.corpus, "dev")
                and find_split(self.corpus, "train")
            ):
                return read([])
            return read([find_split(self.corpus, split)])
        if split == "train" and not (files or self.sources):
            raise ConfigError("there is nothing to train on", "Pass --train_files FILE.")
        return read(files, self.columns, self.file_format)


def check_numbers(
    owner: Any, names: list[str], kind: Any, least: int, limit: int | None = None
) -> None:
    """Refuses a setting that is not a number of this `kind`, from `least` to below `limit`."""
    for name in names:
        value = getattr(owner, name)
        if value is None and getattr(type(owner), name) is None:
            continue
        if not (isinstance(value, kind) and least <= value < (limit or float("inf"))):
            number = "whole number" if kind is int else "number"
            cure = f"Use a {number} from {least} {f'to below {limit}' if limit else 'up'}."
            raise ConfigError(f"{type(owner).__name__}.{name} is {value!r}", cure)
