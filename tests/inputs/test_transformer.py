import json
import math
import shutil

import numpy as np
import pytest
import safetensors.numpy
import support
import tensorflow as tf
import tiny_models
import tokenizers
from serving import served_tags, tags_of
from tiny_weights import HEADS, LAYERS, POSITIONS

from lisa_tf import models
from lisa_tf.errors import ConfigError, ModelError
from lisa_tf.export import export_model
from lisa_tf.features.graph.pieces.windows import Windows
from lisa_tf.models import load_model
from lisa_tf.pretrained import load_transformer

KINDS = pytest.mark.parametrize("kind", ["bert", "roberta", "xlm-roberta"])
AWKWARD = [
    "Straße",
    "½",
    "ﬁne",
    "wait…",
    "CAFÉ",
    "ΣΟΦΌΣ",
    "İs",
    "中文",
    "(^_^)",
    "℃",
    "😀",
    "it's",
    "'s",
    "aaaaaaa",
    "1990s",
    "a\xadb",
    "x.y@z",
]


def reference_ids(folder, word):
    tokenizer = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
    return tokenizer.encode(word, add_special_tokens=False).ids


def reference_states(folder, kind, ids):
    """Returns `[pieces, layers + 1, width]` by the published equations, for one sequence."""
    arrays = safetensors.numpy.load_file(folder / "model.safetensors")
    w = {name.partition(".")[2]: array.astype(float) for name, array in arrays.items()}

    def dense(name, x):
        return x @ w[f"{name}.weight"].T + w[f"{name}.bias"]

    def norm(name, x):
        x = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-5)
        return x * w[f"{name}.LayerNorm.weight"] + w[f"{name}.LayerNorm.bias"]

    positions = np.arange(len(ids)) + 2 * (kind != "bert")
    tables = (("word", ids), ("position", positions), ("token_type", 0))
    states = [norm("embeddings", sum(w[f"embeddings.{n}_embeddings.weight"][i] for n, i in tables))]
    for layer in range(LAYERS):
        x, at, heads = states[-1], f"encoder.layer.{layer}", []
        parts = [dense(f"{at}.attention.self.{name}", x) for name in ("query", "key", "value")]
        for q, k, v in zip(*(np.split(part, HEADS, 1) for part in parts), strict=True):
            weights = np.exp(q @ k.T / np.sqrt(q.shape[1]))
            heads.append(weights / weights.sum(1, keepdims=True) @ v)
        x = norm(
            f"{at}.attention.output", x + dense(f"{at}.attention.output.dense", np.hstack(heads))
        )
        hidden = dense(f"{at}.intermediate.dense", x)
        hidden *= (1 + np.vectorize(math.erf)(hidden / np.sqrt(2))) / 2
        states.append(norm(f"{at}.output", x + dense(f"{at}.output.dense", hidden)))
    return np.stack(states, 1)


@KINDS
@pytest.mark.parametrize("older_files", [False, True])
def test_pieces_are_those_of_hugging_faces_tokenizer(weights, tmp_path, kind, older_files):
    folder = shutil.copytree(weights / kind, tmp_path / kind)
    if older_files and kind != "xlm-roberta":
        (folder / "tokenizer.json").unlink()
    random = np.random.default_rng(0)
    soup = [
        "".join(random.choice(list("aaethTé'-1中s"), random.integers(1, 9))) for _ in range(200)
    ]
    words = [*AWKWARD, *soup, "a" * 100, "a" * 101, "New York", *support.DEV[0].words]
    pieces = load_transformer(folder).splitter.split(tf.constant(words)).to_list()
    assert pieces == [reference_ids(weights / kind, word) for word in words]


@KINDS
def test_a_word_without_pieces_is_unknown(weights, kind):
    splitter = load_transformer(weights / kind).splitter
    assert splitter.split(tf.constant(["", " "])).to_list() == [[splitter.unknown]] * 2


@KINDS
def test_each_word_has_its_state_in_the_window_that_centres_it(weights, kind):
    transformer, room = load_transformer(weights / kind), POSITIONS - 2
    splitter = transformer.splitter
    sentences = [[w for s in support.DEV[:10] for w in s.words], ["Mia", "unfathomably", "fed"]]
    padded = [words + [""] * (len(sentences[0]) - len(words)) for words in sentences]
    layers = transformer.layers_of(tf.constant(padded), tf.constant(list(map(len, sentences))))
    for words, found in zip(sentences, layers.numpy(), strict=True):
        pieces = [reference_ids(weights / kind, word) for word in words]
        flat = [piece for own in pieces for piece in own]
        last = max(len(flat) - room, 0)
        starts = [*range(0, last, room // 2), last]
        framed = [[splitter.start, *flat[s : s + room], splitter.end] for s in starts]
        windows = [reference_states(weights / kind, kind, ids) for ids in framed]
        for word, first in enumerate(np.cumsum([0, *map(len, pieces[:-1])])):
            best = min(range(len(starts)), key=lambda k: abs(first - (k + 1) * room // 2))
            expected = windows[best][first - starts[best] + 1]
            np.testing.assert_allclose(found[word], expected, atol=2e-5)


def test_distilbert_is_a_bert_without_segments(weights, tmp_path):
    folder = shutil.copytree(weights / "bert", tmp_path / "distilbert")
    arrays = safetensors.numpy.load_file(folder / "model.safetensors")
    segment = arrays.pop("bert.embeddings.token_type_embeddings.weight")
    arrays["bert.embeddings.position_embeddings.weight"] += segment
    names = {
        **{
            "bert.": "distilbert.",
            "encoder": "transformer",
            "self.query": "q_lin",
            "self.key": "k_lin",
        },
        **{"self.value": "v_lin", "attention.output.dense": "attention.out_lin"},
        **{"attention.output.LayerNorm": "sa_layer_norm", "output.LayerNorm": "output_layer_norm"},
        **{"intermediate.dense": "ffn.lin1", "output.dense": "ffn.lin2"},
    }
    for old, new in names.items():
        arrays = {name.replace(old, new): array for name, array in arrays.items()}
    safetensors.numpy.save_file(arrays, folder / "model.safetensors")
    config = {
        "model_type": "distilbert",
        "dim": 24,
        "hidden_dim": 32,
        "n_layers": LAYERS,
        "n_heads": HEADS,
    }
    config |= {"vocab_size": len(arrays["distilbert.embeddings.word_embeddings.weight"])}
    (folder / "config.json").write_text(json.dumps(config | {"max_position_embeddings": POSITIONS}))
    inputs = tf.constant([["the", "cat"]]), tf.constant([2])
    found, expected = (load_transformer(f).layers_of(*inputs) for f in (folder, weights / "bert"))
    np.testing.assert_allclose(found, expected, atol=1e-3)


def test_a_repository_may_have_only_vocab_txt(weights, tmp_path, monkeypatch):
    folder = shutil.copytree(weights / "bert", tmp_path / "bert")
    (folder / "tokenizer.json").unlink()
    monkeypatch.setattr(
        "huggingface_hub.hf_hub_download", lambda _, name: (folder / name).resolve(True)
    )
    assert load_transformer("some/name").splitter == load_transformer(folder).splitter


def test_sentencepiece_survives_saving_and_runs_in_a_server(weights, tmp_path):
    inputs = load_transformer(weights / "xlm-roberta", 1, fine_tune=True)
    model = tiny_models.shaken(
        models.BiLstm(support.LABELS, inputs, None, 4, 1, 4, detector_units=4)
    )
    version, sentences = export_model(model, tmp_path), support.DEV[:5]
    tags = served_tags(version, sentences)
    assert any(tags)
    assert tags == tags_of(tiny_models.labeler_of(load_model(version)), sentences)


def test_an_injected_parse_points_each_piece_at_its_heads_first_piece(weights):
    transformer = load_transformer(weights / "bert", parse_heads=[(1, 0)])
    words, lengths = tf.constant([["a.b", "cat", "fed"]]), tf.constant([3])
    heads = tf.constant([[2, 0, 1]])
    windows = Windows(transformer.splitter, words, lengths, POSITIONS)
    assert windows.piece_heads(heads).numpy().tolist() == [[-1, 5, 5, 5, 5, 2, -1]]
    change = transformer.layers_of(words, lengths, heads) - transformer.layers_of(words, lengths)
    assert np.any(change, (0, 1, 3)).tolist() == [False, False, True]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"model_type": "gpt2"}, "model_type 'gpt2' is not supported"),
        ({"position_embedding_type": "relative_key"}, "'relative_key' is not supported"),
        ({"intermediate_size": 64}, r"intermediate.dense.weight has shape \(32, 24\)"),
        ({"num_hidden_layers": 3}, "encoder.layer.2.* is missing"),
        ({"vocab_size": 10}, "the tokenizer has"),
        ({}, "model.safetensors: the file is cut off"),
    ],
)
def test_a_model_that_cannot_be_read_is_refused_by_name(weights, tmp_path, change, cause):
    folder = shutil.copytree(weights / "bert", tmp_path / "bert")
    config, path = json.loads((folder / "config.json").read_text()), folder / "model.safetensors"
    (folder / "config.json").write_text(json.dumps(config | change))
    if not change:
        path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(ModelError, match=cause):
        load_transformer(folder)


def test_a_failed_download_says_how_to_pass_a_local_copy():
    with pytest.raises(ModelError, match=r"(?s)config\.json of nobody/nothing.*--transformer DIR"):
        load_transformer("nobody/nothing")


def test_a_middle_layer_follows_the_last(weights):
    encoder = load_transformer(weights / "bert", fine_tune=True, middle_layer=1)
    inputs = tf.constant([["the", "cat"]]), tf.constant([2])
    states = encoder.layers_of(*inputs)
    np.testing.assert_allclose(encoder(*inputs), np.dstack([states[:, :, -1], states[:, :, 1]]))
    with pytest.raises(ConfigError, match=r"middle_layer is 9.\nUse a number from 1 to"):
        load_transformer(weights / "bert", fine_tune=True, middle_layer=9)


def test_the_first_position_can_be_left_empty(weights):
    whole, skipping = (
        load_transformer(weights / "roberta", skip_first_position=skip) for skip in (False, True)
    )
    rows = whole.positions.table.numpy()
    np.testing.assert_array_equal(skipping.positions.table, [rows[0], *rows[2:]])
    words = tf.constant([["cat"] * 2 * POSITIONS])  # Its windows must fit the shorter table.
    assert np.isfinite(skipping(words, tf.constant([2 * POSITIONS]))).all()


def test_the_highest_layers_can_be_dropped_and_the_lowest_frozen(weights):
    whole, cut = (load_transformer(weights / "bert", layers) for layers in (None, 1))
    inputs = tf.constant([["the", "cat"]]), tf.constant([2])
    np.testing.assert_array_equal(cut.layers_of(*inputs), whole.layers_of(*inputs)[:, :, :2])
    tuned = load_transformer(weights / "bert", fine_tune=True, frozen_layers=1)
    expected = [weight for block in tuned.blocks[1:] for weight in block.weights]
    assert list(map(id, tuned.trainable_weights)) == list(map(id, expected)) != []
    with pytest.raises(ConfigError, match="layers is 9"):
        load_transformer(weights / "bert", 9)
