"""The methods and the result shape of AllenNLP's predictor of semantic roles."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, Self

import lisa_tf
from lisa_tf.corpus.results import Result
from lisa_tf.corpus.tags import to_spans
from lisa_tf.files import StrPath
from lisa_tf.labeler import Labeler

__all__ = ["Predictor"]

VERBS = ("verb",)


class Predictor:
    """Stands in for AllenNLP's `SemanticRoleLabelerPredictor`.

    Args:
        kinds: The kinds of predicate to keep; by default verbs, as there. `None` keeps all.
    """

    def __init__(self, labeler: Labeler, kinds: Collection[str] | None = VERBS) -> None:
        self.labeler = labeler
        self.kinds = kinds

    @classmethod
    def from_path(cls, model: StrPath = "bundled", kinds: Collection[str] | None = VERBS) -> Self:
        """Opens one of our models, as `lisa_tf.load` does."""
        return cls(lisa_tf.load(model), kinds)

    def predict(self, sentence: str) -> dict[str, Any]:
        """Labels one raw sentence."""
        return self._label([sentence])[0]

    def predict_tokenized(self, tokenized_sentence: Sequence[str]) -> dict[str, Any]:
        """Labels one list of words."""
        return self._label([tokenized_sentence])[0]

    def predict_json(self, inputs: Mapping[str, Any]) -> dict[str, Any]:
        """Labels `{"sentence": text}`."""
        return self.predict(inputs["sentence"])

    def predict_batch_json(self, inputs: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
        """Labels each `{"sentence": text}`."""
        return self._label([item["sentence"] for item in inputs])

    def _label(self, items: Sequence[Any]) -> list[dict[str, Any]]:
        return list(map(to_allennlp, self.labeler.pipe(items, kinds=self.kinds)))


def to_allennlp(result: Result) -> dict[str, Any]:
    """Returns a result's `verbs` and `words`, and its `id` and `error` if it has them."""
    words, verbs = result["words"], []
    for frame in result.get("frames", []):
        pieces = list(words)
        for role, start, end in to_spans(frame["tags"]):
            pieces[start] = f"[{role}: {pieces[start]}"
            pieces[end - 1] += "]"
        verb = words[frame["predicate"]]
        verbs.append({"verb": verb, "description": " ".join(pieces), "tags": frame["tags"]})
    passed = {name: value for name, value in result.items() if name in ("id", "error")}
    return {"verbs": verbs, "words": words, **passed}
