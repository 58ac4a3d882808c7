from dataclasses import replace

import numpy as np
import pytest
import support
import tensorflow as tf
import tiny_models

from lisa_tf import layers, models
from lisa_tf.corpus import Sentence
from lisa_tf.corpus.tags import legalize
from lisa_tf.corpus.trees import find_fault
from lisa_tf.errors import ConfigError, LisaError, ModelError
from lisa_tf.features.batch import Totals
from lisa_tf.layers.dropout import dropout_seed
from lisa_tf.models.heads.role_decoder import RoleDecoder
from lisa_tf.training import Optimization

SENTENCES = [*support.DEV[:7], next(s for s in support.TRAIN if not s.frames)]
MODELS = {
    "lisa": lambda: tiny_models.tiny_lisa(pos_heads=[(1, 1)]),
    "attention-crf": lambda: tiny_models.tiny_lisa(
        decoding=models.Decoding(crf=True), parser="attention", parse_heads=[(0, 1), (1, 0)]
    ),
    "lisa-sdp": lambda: tiny_models.tiny_lisa(
        layers.ShortestPath(support.LABELS, 4), relation_heads=[(1, 1)], harden_parse=True
    ),
    "indicator": lambda: tiny_models.tiny_lisa(indicator=4, find_predicates=False),
    "tree-gru": lambda: tiny_models.tiny_bilstm(layers.TreeGru),
    "flagship": lambda: tiny_models.tiny_flagship(decoding=models.Decoding(crf=True)),
    "parser": tiny_models.tiny_parser,
}


@pytest.mark.parametrize("name", MODELS)
def test_a_sentences_labels_are_legal_and_independent_of_its_batch(name):
    labeler = tiny_models.labeler_of(MODELS[name]())
    needs = labeler.abilities.needs_predicates, labeler.abilities.needs_parse
    requests = support.requests(SENTENCES[:4], *needs) + support.requests(SENTENCES[4:], True, True)
    together = list(labeler.annotate(requests))
    assert together == [next(labeler.annotate([request])) for request in requests]
    for answer in together:
        assert answer.heads.count(0) == 1
        assert not find_fault(answer.heads)
        for frame in answer.frames or ():
            assert legalize(frame.tags) == frame.tags
            assert frame.tags[frame.predicate] == "B-V"


@pytest.mark.parametrize("name", MODELS)
def test_a_batchs_losses_are_the_sum_of_its_sentences_and_reach_every_weight(name):
    model, sentences = MODELS[name](), SENTENCES[-3:]
    for layer in model._flatten_layers():
        if isinstance(layer, layers.Dropout):
            layer.rate = 0
    totals = Totals.of(sentences)
    with tf.GradientTape() as tape:
        whole = tiny_models.losses_of(model, sentences)
    parts = [tiny_models.losses_of(model, [s], totals) for s in sentences]
    for task, loss in whole.items():
        assert float(loss) == pytest.approx(sum(float(part[task]) for part in parts), rel=1e-4)
    for weight, gradient in zip(
        model.trainable_weights, tape.gradient(whole, model.trainable_weights), strict=True
    ):
        size = float(tf.norm(tf.convert_to_tensor(gradient)))
        # These sentences may have no unknown word.
        assert 0 < size < np.inf or (size, weight.name) == (0, "unknown"), weight.path


def test_what_is_not_annotated_costs_nothing():
    sentence = Sentence(support.DEV[0].words)
    losses = tiny_models.losses_of(MODELS["lisa"](), [sentence])
    assert {task: float(loss) for task, loss in losses.items()} == dict.fromkeys(
        ["roles", "words", "arcs", "relations"], 0
    )


@pytest.mark.parametrize("name", ["lisa", "attention-crf"])
def test_the_injected_head_is_the_given_tree(name):
    model, sentence = MODELS[name](), support.DEV[0]
    given, own = model.attention(sentence.words, sentence.heads), model.attention(sentence.words)
    tree = np.eye(len(sentence))[[h - 1 if h else i for i, h in enumerate(sentence.heads)]]
    np.testing.assert_array_equal(given.weights[1, 0], tree)
    assert not np.allclose(own.weights[1, 0], tree)
    assert own.weights.shape == (2, 2, *tree.shape)
    np.testing.assert_allclose(own.weights.sum(3), 1, atol=1e-5)


def test_attention_is_drawn_beside_the_tree(tmp_path):
    found = MODELS["lisa"]().attention("It costs $\\oops$ now.")
    assert found.words[:2] == ["It", "costs"]
    found = MODELS["lisa"]().attention(["It", "costs", "$\\oops$"], [2, 0, 2], ["a", "root", "b"])
    grid, tree = found.draw().axes
    np.testing.assert_array_equal(grid.images[0].get_array(), found.weights[1, 0])
    assert [cell.get_xy() for cell in grid.patches] == [(0.5, -0.5), (0.5, 0.5), (0.5, 1.5)]
    assert [text.get_text() for text in tree.texts if text.get_text()] == ["a", "root", "b"]
    found.draw(0, 1).savefig(tmp_path / "attention.svg")  # No word is taken for a formula.
    with pytest.raises(LisaError, match="no head 2 in layer 1"):
        found.draw(1, 2)
    with pytest.raises(LisaError, match="not a tree"):
        MODELS["lisa"]().attention(["a", "b"], [2, 1])


@pytest.mark.parametrize(
    ("wiring", "cause"),
    [
        ({"parse_layer": 2}, "parse_layer is 2"),
        ({"parse_heads": [(0, 0)]}, r"parse_heads has \(0, 0\)"),
        ({"pos_heads": [(1, 2)]}, r"pos_heads has \(1, 2\)"),
        ({"parser": "attention"}, "no head in layer 0"),
        ({"pos_heads": [(1, 1)], "relation_heads": [(1, 1)]}, "in both"),
        ({"pos_layer": None}, "needs a pos_layer"),
    ],
)
def test_impossible_wiring_is_refused(wiring, cause):
    with pytest.raises(ConfigError, match=cause):
        tiny_models.tiny_lisa(**wiring)


def test_an_ensemble_averages_log_probabilities_and_shares_a_parse():
    lisa, bilstm = (
        tiny_models.tiny_lisa(),
        tiny_models.tiny_bilstm(layers.Pattern, detector_units=0),
    )
    ensemble = models.Ensemble([bilstm, lisa])
    batch, frames = (
        tiny_models.training_batch(support.requests(SENTENCES[:1])),
        tf.constant([[0, 1]]),
    )
    first = lisa.read(batch)
    second = bilstm.read(batch._replace(heads=first.heads, relations=first.relations))
    expected = sum(tf.nn.log_softmax(r.score_roles(frames)) for r in (first, second)) / 2
    np.testing.assert_allclose(ensemble.read(batch).score_roles(frames), expected, atol=1e-5)
    assert (ensemble.abilities.needs_parse, ensemble.abilities.needs_predicates) == (False, False)


@pytest.mark.parametrize("name", ["attention-crf", "parser"])
def test_an_ensemble_of_one_model_twice_is_that_model(name):
    model, batch = MODELS[name](), tiny_models.training_batch(support.requests(SENTENCES))
    found, expected = models.Ensemble([model, model]).annotate(batch), model.annotate(batch)
    assert found.keys() == expected.keys()
    for key, values in expected.items():
        same = tf.debugging.assert_near if values.dtype.is_floating else tf.debugging.assert_equal
        same(found[key], values, **{"atol": 1e-4} if values.dtype.is_floating else {})


def test_members_with_other_labels_are_refused_by_the_difference():
    labels = replace(support.LABELS, tags=[*support.LABELS.tags, "B-ODD"])
    with pytest.raises(ModelError, match="only member 2 has B-ODD"):
        models.Ensemble([tiny_models.tiny_bilstm(), tiny_models.tiny_bilstm(labels=labels)])


def test_a_pipeline_is_its_labeller_given_its_parsers_trees():
    parser, labeller = tiny_models.tiny_parser(), tiny_models.tiny_bilstm(layers.ShortestPath)
    batch = tiny_models.training_batch(support.requests(SENTENCES, predicates=True))
    parse = parser.annotate(batch)
    expected = labeller.annotate(batch._replace(heads=parse["heads"], relations=parse["relations"]))
    found = models.Pipeline(parser, labeller).annotate(batch)
    for name, values in (parse | expected).items():
        np.testing.assert_array_equal(found[name], values)
    with pytest.raises(ModelError, match="reads no parse"):
        models.Pipeline(parser, tiny_models.tiny_bilstm())


@pytest.mark.parametrize("name", ["lisa-sdp", "tree-gru", "flagship", "parser"])
def test_mixed_precision_gives_nearly_the_losses_and_saves_as_float32(name, tmp_path):
    with Optimization(mixed_precision=True).precision():
        mixed = MODELS[name]()
    models.save_model(mixed, tmp_path)
    batch, losses = tiny_models.training_batch(SENTENCES), []
    for model, dtype in ((mixed, "bfloat16"), (models.load_model(tmp_path), "float32")):
        assert {layer.compute_dtype for layer in model._flatten_layers()} == {dtype}
        with dropout_seed(tf.constant([1, 2], tf.int64)):
            losses.append(float(sum(tiny_models.losses_of(model, SENTENCES).values())))
    assert losses[0] == pytest.approx(losses[1], rel=0.05)
    # A graph is stricter about types than eager execution is.
    tf.function(mixed.annotate, autograph=False).get_concrete_function(batch)


def test_weak_arguments_are_left_out_and_nothing_else_changes():
    logits = tf.random.normal([30, 6, len(support.LABELS.tags)], stddev=4)
    inputs = logits, tf.zeros([30], tf.int32), tf.sequence_mask([6, 4] * 15)
    (tags, confidences), (kept, _) = (
        RoleDecoder(support.LABELS, models.Decoding(min_confidence=least)).decode(*inputs)
        for least in (0, 0.6)
    )
    names = np.array([*support.LABELS.tags, ""])
    tags, kept = names[tags], names[kept]
    is_weak = (confidences.numpy() < 0.6) & ~np.isin(tags, ["", "B-V", "I-V"])
    assert (kept == np.where(is_weak, "O", tags)).all()
    assert (kept != tags).any()
    assert all(legalize(row) == tuple(row) for row in kept)
