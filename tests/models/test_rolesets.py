import keras
import numpy as np
import pytest
import support
import tensorflow as tf
import tiny_models

from lisa_tf import layers, models
from lisa_tf.corpus import Frame, Sentence
from lisa_tf.features.batch import Totals
from lisa_tf.features.graph.rolesets import FromRules
from lisa_tf.models.heads.rolesets_by_rule import RolesetTagger
from lisa_tf.models.losses import roleset_loss
from lisa_tf.training.new_labels import load_extended

# A word, which of three contexts it is in, and its roleset.
SEEN = [
    *(("walked", 0, "walk.01"), ("jumped", 0, "jump.01"), ("baked", 0, "bake.01")),
    *(("hope", 0, "hope.01"), ("is", 0, "be.01"), ("is", 1, "be.03"), ("was", 0, "be.01")),
    *(("picked", 2, "pick_up.04"), ("picked", 0, "pick.01")),
]
UNSEEN = [("Zoëfied", 0, "zoëfi.XX"), ("hoped", 0, "hope.01"), ("was", 1, "be.03"), ("", 0, ".XX")]


def test_rolesets_are_learned_and_carry_over_to_unseen_words():
    def read(cases):
        states = tf.one_hot([[context] for _, context, _ in cases], 3)
        scores = tagger(states, tf.constant([[n, 0] for n in range(len(cases))]))
        return tf.constant([word for word, _, _ in cases]), scores

    corpus = [Sentence((word,), frames=(Frame(0).with_roleset(r),)) for word, _, r in SEEN]
    tagger = RolesetTagger(layers.Labels.count(corpus), 8, 0.0)
    rules, optimizer = FromRules(tagger.known), keras.optimizers.Adam(0.1)
    gold = rules.targets(read(SEEN)[0], tf.constant([roleset for _, _, roleset in SEEN]))
    for _ in range(20):
        with tf.GradientTape() as tape:
            loss = roleset_loss(read(SEEN)[1], gold, 1.0, Totals.of(corpus))
        gradients = map(tf.convert_to_tensor, tape.gradient(loss, tagger.trainable_weights))
        optimizer.apply(list(gradients), tagger.trainable_weights)
    cases = SEEN + UNSEEN
    names = rules.name(*read(cases))
    assert [name.decode() for name in names.numpy()] == [roleset for _, _, roleset in cases]


@pytest.mark.parametrize("make", [tiny_models.tiny_flagship, tiny_models.tiny_lisa])
def test_a_model_with_more_labels_scores_its_old_ones_as_before(tmp_path, make):
    frame = Frame(1, ("B-AAA", "B-V", "I-V"), "aah", "07")
    novel = Sentence(("a", "aahs", "c"), ("AA",) * 3, (2, 0, 2), ("aa",) * 3, (frame,))
    old = make(decoding=models.Decoding(crf=True))
    models.save_model(old, tmp_path)
    new = load_extended(tmp_path, layers.Labels.count([novel]))
    assert new.labels.tags[: len(old.labels.tags)] == old.labels.tags
    assert "B-AAA" in new.labels.tags
    batch, frames = tiny_models.training_batch(support.DEV[:1]), tf.constant([[0, 1]])
    before, after = old.read(batch), new.read(batch)
    for name, query in (("score_roles", frames), ("score_relations", batch.heads)):
        expected = getattr(before, name)(query)
        found = getattr(after, name)(query)[..., : expected.shape[-1]]
        np.testing.assert_allclose(found, expected, atol=1e-4)
    assert all(0 < loss < 1e4 for loss in tiny_models.losses_of(new, [novel]).values())
