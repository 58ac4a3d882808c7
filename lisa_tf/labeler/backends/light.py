"""A backend that runs a model's light form, on ONNX Runtime and NumPy.

The network has three graphs: for words, for trees and for frames. Between them this module
searches for each sentence's tree, chooses its predicates, and computes their features.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lisa_tf.checksums import verify_checksums
from lisa_tf.decoding.light.heads import HeadDecoder
from lisa_tf.decoding.light.roles import RoleDecoder
from lisa_tf.decoding.light.trees import best_trees
from lisa_tf.features.abilities import Abilities
from lisa_tf.features.batch import NOT_GIVEN, WORD, Batch
from lisa_tf.features.light.paths import Frames, Trees, to_attention
from lisa_tf.features.light.re2 import compile_re2
from lisa_tf.features.light.rolesets import FromLexicon, FromRules
from lisa_tf.features.light.tokenizer import find_words
from lisa_tf.features.light.word_cache import remembered
from lisa_tf.features.light.words import Arrays, Lookup, Pieces, Sentences, Spellings
from lisa_tf.labeler.backends.onnx_session import Network
from lisa_tf.storage.light_form import LightForm, read_form
from lisa_tf.storage.saved import read_arrays, read_manifest

_KINDS = {kind.__name__: kind for kind in (Lookup, Spellings, Pieces, FromLexicon, FromRules)}
_BATCH_TOKENS = 400
# How many pairs of a predicate and a word are scored at a time. One sentence may have 250,000.
_PAIRS = 2000
# With fewer weights than this, both are doubled. A batch then takes about as long as a larger
# model's, and less of that time goes to Python, which only one thread can run.
_SMALL_MODEL = 25_000_000
_USUAL_DEPTH = 16  # Few trees are deeper.


class Encoded(NamedTuple):
    """A batch after the stages that need no predicate.

    Attributes:
        known: The features and the graphs' outputs, by name.
        others: In an ensemble, the `Encoded` of each further member.
    """

    words: Sentences
    known: Arrays
    trees: Trees
    others: tuple[Any, ...] = ()


class LightBackend:
    """Labels with the light form of the saved model in `directory`. Threads may share it.

    Args:
        form: A light form to run in place of the folder's own.
        with_scores: Add the scores to the outputs, as `Model.annotate` does.

    Attributes:
        batch_tokens: The size of batch that suits the model.
    """

    find_words = staticmethod(find_words)

    def __init__(
        self, directory: Path, form: LightForm | None = None, with_scores: bool = False
    ) -> None:
        self._with_scores = with_scores
        manifest = read_manifest(directory)
        # Hashing releases the GIL, so the files are checked while they are being opened. A damaged
        # file may fail to open first, but it is the checksum's error that is raised.
        with ThreadPoolExecutor(1) as pool:
            checked = pool.submit(verify_checksums, directory)
            try:
                self._open(directory, manifest, form)
            finally:
                checked.result()

    def _open(self, directory: Path, manifest: dict[str, Any], form: LightForm | None) -> None:
        description, graphs = form or read_form(directory)
        arrays = read_arrays(directory, manifest)
        self.abilities = Abilities(**manifest["abilities"])
        scale = 2 if sum(array.size for array in arrays.values()) < _SMALL_MODEL else 1
        self.batch_tokens, self._pairs = scale * _BATCH_TOKENS, scale * _PAIRS
        self._networks = {
            stage: Network(graph, {name: arrays[name] for name in description["weights"][stage]})
            for stage, graph in graphs.items()
        }
        self._repairs = [(compile_re2(pattern), new) for pattern, new in description["repairs"]]
        self._repaired = remembered(self._repair)
        self._features = list(map(_revive, description["features"]))
        self.reads_pieces = any(isinstance(feature, Pieces) for feature in self._features)
        self._rolesets = description["rolesets"] and _revive(description["rolesets"])
        self.decoder = RoleDecoder(**description["decoder"])
        self._relations = Lookup(description["relations"])
        self._names = {name: _table(description[name]) for name in ("pos", "relations")}
        self._tags = _table(self.decoder.tags)
        self._heads = [HeadDecoder(**head) for head in description["heads"]]

    def __call__(self, batch: Batch) -> Arrays:
        """Returns the outputs of the `annotated` signature, and the float `word_states`."""
        encoded = self.encode(batch)
        known, mask = encoded.known, encoded.known["mask"]
        outputs = {"word_states": known["word_states"]} if "word_states" in known else {}
        if "arcs" in known:
            outputs["heads"] = encoded.trees.heads
            outputs |= {"arcs": known["arcs"]} if self._with_scores else {}
        for name in self._names.keys() & known.keys():
            outputs[name] = self._names[name][np.where(mask, known[name], -1)]
        if "relations" in outputs:
            is_given = batch.relations != ""
            outputs["relations"][is_given] = _table(batch.relations[is_given].tolist())[:-1]

        chances, is_predicate = np.ones(mask.shape, np.float32), batch.predicates == 1
        if "odds" in known:
            is_open = batch.predicates < 0
            # This is the sigmoid, in a form that cannot overflow.
            chances = np.where(is_open, 0.5 + 0.5 * np.tanh(known["odds"] / 2), chances)
            is_predicate |= is_open & (known["odds"] > 0)
        outputs |= self._label_frames(is_predicate & mask, chances, encoded)

        for head in self._heads:
            ids = head.decode(known[head.name], mask)
            if head.level != WORD:
                predicates = outputs["predicates"]
                ids = np.where(predicates >= 0, np.take_along_axis(ids, predicates, 1), -1)
            outputs[head.name] = _table(head.classes)[ids]
        return outputs

    def encode(self, batch: Batch) -> Encoded:
        """Runs the graphs of words and of trees, and the search between them."""
        words, known = self.read_words(batch)
        return self.read_trees(words, known, self.find_trees(batch, known))

    def read_words(self, batch: Batch) -> tuple[Sentences, Arrays]:
        """Returns the words as the model reads them, and all that the graph of words knows."""
        mask = np.arange(batch.words.shape[1]) < batch.lengths[:, None]
        rows = zip(batch.words.tolist(), batch.lengths, strict=True)
        words = [list(map(self._repaired, row[:length])) for row, length in rows]
        known = self._read(words, mask, batch)
        return words, known | self._networks["words"](known)

    @staticmethod
    def find_trees(batch: Batch, known: Arrays) -> Trees:
        """Returns each sentence's given tree, or else the best one."""
        if "arcs" not in known:
            return Trees(batch.heads)
        is_given = batch.heads[:, 0] >= 0
        own = best_trees(known["arcs"], np.where(is_given, 0, batch.lengths))
        return Trees(np.where(is_given[:, None], batch.heads, own))

    def read_trees(self, words: Sentences, known: Arrays, trees: Trees) -> Encoded:
        """Runs the graph of trees, if the model has one."""
        if "trees" in self._networks:
            known = known | self._networks["trees"](known, trees)
        return Encoded(words, known, trees)

    def score_frames(self, encoded: Encoded, frames: np.ndarray) -> Arrays:
        """Runs the graph of frames, for `[frames, 2]` pairs of a sentence and a position."""
        known, trees = encoded.known, encoded.trees
        offers = self._rolesets.offer(known, frames) if self._rolesets else {}
        features = Frames(frames, known["sentence_lengths"], trees)
        return offers | self._networks["frames"](known | offers, features, trees)

    def _repair(self, word: str) -> str:
        for pattern, replacement in self._repairs:
            word = pattern.sub(replacement, word)
        return word

    def _read(self, words: Sentences, mask: np.ndarray, batch: Batch) -> Arrays:
        """Returns the inputs that depend on no output of the network."""
        given = np.full(mask.shape, NOT_GIVEN)
        is_given = batch.relations != ""
        given[is_given] = list(map(self._relations.id_of, batch.relations[is_given]))
        known = {
            "mask": mask,
            "sentence_lengths": batch.lengths,
            "given_predicates": batch.predicates.astype(np.int64),
            "given_heads": batch.heads.astype(np.int64),
            "given_parse": to_attention(batch.heads),
            "given_relations": given,
        }
        for number, feature in enumerate(self._features):
            known |= {f"{number}.{name}": array for name, array in feature(words, mask).items()}
        return known | (self._rolesets.read(words, mask) if self._rolesets else {})

    def _label_frames(
        self, is_predicate: np.ndarray, chances: np.ndarray, encoded: Encoded
    ) -> Arrays:
        """Returns outputs `[batch, slots, ...]`, with each sentence's frames first in its row."""
        words, known, trees, _ = encoded
        all_frames, tokens = np.argwhere(is_predicate), is_predicate.shape[1]
        slots = np.cumsum(is_predicate, 1) - 1
        shape = (len(words), slots.max() + 1)
        outputs = {
            "predicates": np.full(shape, -1),
            "predicate_scores": np.zeros(shape, np.float32),
            "tags": np.full((*shape, tokens), b"", object),
            "confidences": np.zeros((*shape, tokens), np.float32),
            **({"rolesets": np.full(shape, b"", object)} if self._rolesets else {}),
        }
        # Paths take memory for each level, so fewer pairs are scored at once in a very deep tree.
        count = max(self._pairs // tokens // (1 + len(trees.levels) // _USUAL_DEPTH), 1)
        for start in range(0, len(all_frames), count):
            frames = all_frames[start : start + count]
            sentences, predicates = frames.T
            scores = self.score_frames(encoded, frames)
            tags, confidences = self.decoder.decode(
                scores["roles"], predicates, known["mask"][sentences]
            )
            places = sentences, slots[sentences, predicates]
            outputs["predicates"][places] = predicates
            outputs["predicate_scores"][places] = chances[sentences, predicates]
            outputs["tags"][places], outputs["confidences"][places] = self._tags[tags], confidences
            if self._rolesets:
                names = self._rolesets.name([words[s][p] for s, p in frames.tolist()], scores)
                outputs["rolesets"][places] = _table(names)[:-1]
            if self._with_scores:
                self._add_scores(outputs, places, scores)
        return outputs

    def _add_scores(self, outputs: Arrays, places: tuple[np.ndarray, ...], scores: Arrays) -> None:
        """Writes some frames' scores into their slots."""
        found = {"role_scores": scores["roles"]}
        if "roleset_logits" in scores:
            found["roleset_scores"] = scores["roleset_logits"]
            found["roleset_candidates"] = self._rolesets.encoded_names[scores["offer.rolesets"]]
        for name, values in found.items():
            filler, shape = b"" if values.dtype == object else 0, outputs["predicates"].shape
            so_far = outputs.get(
                name, np.full((*shape, 0, *values.shape[2:]), filler, values.dtype)
            )
            # A batch's frames may be scored in parts, each with its own number of candidates.
            width = max(so_far.shape[2], values.shape[1])
            outputs[name] = np.full((*shape, width, *values.shape[2:]), filler, values.dtype)
            outputs[name][:, :, : so_far.shape[2]] = so_far
            outputs[name][places[0], places[1], : values.shape[1]] = values


def _revive(entry: dict[str, Any]) -> Any:
    return _KINDS[entry["kind"]](**entry["settings"])


def _table(names: Sequence[str]) -> np.ndarray:
    """Returns an array to look ids up in, where -1 finds the empty string."""
    return np.array([*map(str.encode, names), b""], object)
