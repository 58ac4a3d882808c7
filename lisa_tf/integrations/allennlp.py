"""The functions, methods and result shape of AllenNLP's predictor of semantic roles."""

import json
import logging
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, Self

import lisa_tf
from lisa_tf.corpus.results import Result
from lisa_tf.corpus.tags import legalize, to_spans
from lisa_tf.errors import ModelError
from lisa_tf.files import StrPath
from lisa_tf.labeler import Labeler

__all__ = ["Predictor", "SemanticRoleLabelerPredictor", "load_archive", "load_predictor"]

logger = logging.getLogger(__name__)

VERBS = ("verb",)

_THEIRS = re.compile(r".*\.(tar\.gz|tgz)|structured-prediction-[\w-]+|https?://.*")
_OF_ROLES = re.compile(r"(?<![a-z])srl(?![a-z])|semantic.role", re.IGNORECASE)


class _Model:
    """Programs move `predictor._model` between devices. Ours stays on the CPU."""

    def to(self, *_: Any, **__: Any) -> Self:
        return self

    cuda = cpu = eval = to


class Predictor:
    """Stands in for AllenNLP's `SemanticRoleLabelerPredictor`.

    Args:
        kinds: The kinds of predicate to keep; by default verbs, as there. `None` keeps all.
    """

    def __init__(self, labeler: Labeler, kinds: Collection[str] | None = VERBS) -> None:
        self.labeler = labeler
        self.kinds = kinds
        self._model = _Model()

    @classmethod
    def from_path(
        cls,
        model: StrPath = "bundled",
        kinds: Collection[str] | None = VERBS,
        *_: Any,
        archive_path: StrPath | None = None,
        **options: Any,
    ) -> Self:
        """Opens one of our models; or for one of AllenNLP's archives, the bundled one.

        AllenNLP's other arguments, such as `cuda_device`, are accepted and change nothing.
        """
        return cls.from_archive(load_archive(archive_path or model), kinds, **options)

    @classmethod
    def from_archive(
        cls, archive: Labeler, kinds: Collection[str] | None = VERBS, *_: Any, **options: Any
    ) -> Self:
        """Wraps what `load_archive` returned."""
        name = options.get("predictor_name")
        if isinstance(kinds, str):  # AllenNLP has the predictor's name in this place.
            name, kinds = kinds, VERBS
        if name and not _OF_ROLES.search(name):
            raise ModelError(f"there is no predictor {name!r}", "Use 'semantic_role_labeling'.")
        return cls(archive, kinds)

    def predict(self, sentence: str | Sequence[Any]) -> dict[str, Any]:
        """Labels one raw sentence, or one list of tokens."""
        return self._label([sentence])[0]

    def predict_tokenized(self, tokenized_sentence: Sequence[Any]) -> dict[str, Any]:
        """Labels one list of words, or of tokens that have a `text`, as spaCy's do."""
        return self.predict(tokenized_sentence)

    def predict_json(self, inputs: Mapping[str, Any]) -> dict[str, Any]:
        """Labels `{"sentence": text}`."""
        return self.predict(inputs["sentence"])

    def predict_batch_json(self, inputs: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
        """Labels each `{"sentence": text}`."""
        return self._label([item["sentence"] for item in inputs])

    def tokens_to_instances(self, tokens: Sequence[Any]) -> list[Any]:
        """Returns what `predict_instances` takes."""
        return [tokens]

    def predict_instances(self, instances: Sequence[Any]) -> dict[str, Any]:
        """Labels the sentence of `tokens_to_instances`."""
        return self.predict(instances[0])

    def load_line(self, line: str) -> dict[str, Any]:
        """Reads a line of JSON."""
        return json.loads(line)

    def dump_line(self, outputs: Mapping[str, Any]) -> str:
        """Writes a line of JSON."""
        return json.dumps(outputs) + "\n"

    @staticmethod
    def make_srl_string(words: Sequence[str], tags: Sequence[str]) -> str:
        """Returns a description such as "[ARG0: Mia] [V: slept] ."."""
        pieces = list(words)
        for role, start, end in to_spans(legalize(tags)):
            pieces[start] = f"[{role}: {pieces[start]}"
            pieces[end - 1] += "]"
        return " ".join(pieces)

    def _label(self, items: Sequence[Any]) -> list[dict[str, Any]]:
        return list(map(to_allennlp, self.labeler.pipe(map(_to_item, items), kinds=self.kinds)))


SemanticRoleLabelerPredictor = Predictor


def load_archive(archive_file: StrPath, *_: Any, **__: Any) -> Labeler:
    """Opens one of our models; or for the name or URL of AllenNLP's, the bundled one."""
    if not _THEIRS.fullmatch(str(archive_file)):
        return lisa_tf.load(archive_file)
    name = re.split(r"[/\\]", str(archive_file))[-1]
    if not _OF_ROLES.search(name):
        cure = "Only its models of semantic roles have a stand-in. For that, pass 'bundled'."
        raise ModelError("AllenNLP's models cannot be run here", cure, archive_file)
    logger.warning("Using lisa_tf's bundled model in place of %s. Its labels will differ.", name)
    return lisa_tf.load()


def load_predictor(model_id: str, *_: Any, **__: Any) -> Predictor:
    """Stands in for `allennlp_models.pretrained.load_predictor`."""
    return Predictor.from_path(model_id)


def to_allennlp(result: Result) -> dict[str, Any]:
    """Returns a result's `verbs` and `words`, and its `id` and `error` if it has them."""
    words = result["words"]
    verbs = [
        {
            "verb": words[frame["predicate"]],
            "description": Predictor.make_srl_string(words, frame["tags"]),
            "tags": frame["tags"],
        }
        for frame in result.get("frames", [])
    ]
    passed = {name: value for name, value in result.items() if name in ("id", "error")}
    return {"verbs": verbs, "words": words, **passed}


def _to_item(sentence: Any) -> Any:
    if isinstance(sentence, str | Mapping) or not isinstance(sentence, Iterable):
        return sentence
    return [getattr(token, "text", token) for token in sentence]
