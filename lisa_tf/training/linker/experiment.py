"""Everything that decides how an entity linker is trained."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from pathlib import Path

from lisa_tf.corpus.datasets.coreference import NAME
from lisa_tf.corpus.datasets.places import folder_of
from lisa_tf.errors import ConfigError
from lisa_tf.features.linker_inputs import Thresholds
from lisa_tf.models.linker import Linker
from lisa_tf.storage.finding import BUNDLED
from lisa_tf.training.experiment import check_numbers


@dataclass(frozen=True)
class LinkerExperiment:
    """An entity linker, the frozen model that it reads, and its data.

    Attributes:
        encoder: The model to give a linker. It must tag and parse, and its weights do not change.
        model: Makes the linker from the width of the encoder's states, and `has_types`.
        train_files: CoNLL-U, CoNLL-2012 or JSONL. Each is read once an epoch.
        dev_files: Each is scored after every epoch. The last epoch's linker is kept.
        corpora: Without `train_files`: the corpora of `lisa data coreference` to train on, each
            with how many passes an epoch makes over it, which may be a fraction.
        dev_corpora: Without any files: those of the corpora whose dev files are scored.
        max_documents: Only this many documents are read from the start of each of those corpora.
        learning_rate: AdamW's at its peak, after a warm-up and before a cosine decay.
        batch_phrases: A batch is filled with documents until it has this many phrases.
    """

    encoder: str = BUNDLED
    model: Callable[..., Linker] = Linker
    train_files: Sequence[str] = ()
    dev_files: Sequence[str] = ()
    corpora: Mapping[str, float] = field(default_factory=dict)
    dev_corpora: Sequence[str] = ()
    max_documents: int | None = None
    epochs: int = 10
    learning_rate: float = 0.002
    weight_decay: float = 0.05
    batch_phrases: int = 400
    thresholds: Thresholds = field(default_factory=Thresholds)
    seed: int = 0

    def __post_init__(self) -> None:
        check_numbers(self, ["epochs", "batch_phrases", "max_documents"], int, 1)
        check_numbers(self, ["learning_rate", "weight_decay"], Real, 0)
        check_numbers(self, ["seed"], int, 0, 2**31)
        for name in ("train_files", "dev_files", "dev_corpora"):
            if not isinstance(getattr(self, name), list | tuple):
                raise ConfigError(f"LinkerExperiment.{name} is not a list", "Put it in [brackets].")
        passes = self.corpora.values() if isinstance(self.corpora, Mapping) else [None]
        if not all(isinstance(count, int | float) and 0 < count <= 100 for count in passes):
            cure = "Write it like {'gum': 1.5}, with numbers above 0 and up to 100."
            raise ConfigError(f"LinkerExperiment.corpora is {self.corpora!r}", cure)

    def training_passes(self) -> dict[Path, float]:
        """Returns each training file, with how many passes an epoch makes over it."""
        if self.train_files:
            return dict.fromkeys(map(Path, self.train_files), 1.0)
        # Sorted, as a run's config.gin lists them, so that it can resume from that file.
        return {_built(f"{name}-train"): self.corpora[name] for name in sorted(self.corpora)}

    def dev_paths(self) -> list[Path]:
        """Returns the files to score."""
        if self.dev_files or self.train_files:
            return list(map(Path, self.dev_files))
        return [_built(f"{name}-dev") for name in self.dev_corpora]


def _built(name: str) -> Path:
    folder = folder_of(NAME)
    if not (folder and (folder / f"{name}.jsonl").exists()):
        cure = f"Build the open corpora with `lisa data {NAME} DIR`, or pass --train_files FILE."
        raise ConfigError(f"there is no {name}.jsonl to read", cure)
    return folder / f"{name}.jsonl"
