"""A teacher's probabilities."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
import support
import tensorflow as tf
import tiny_models

from lisa_tf import models
from lisa_tf.corpus import Frame, Sentence
from lisa_tf.corpus.propbank.frame_files import frame_lexicon
from lisa_tf.corpus.sentence import RunnerUp
from lisa_tf.decoding.light.chain import Chain
from lisa_tf.decoding.transitions import bio_transitions
from lisa_tf.export.onnx import add_light_form
from lisa_tf.features.batch import make_batch, soft_labels_of
from lisa_tf.training.distillation.packed_ensemble import PackedEnsemble
from lisa_tf.training.distillation.teacher import open_teacher

pytestmark = pytest.mark.xdist_group("soft-labels")


def test_marginals_are_those_of_all_legal_sequences():
    tags, chance = ["O", "B-A", "I-A", "B-B"], np.random.default_rng(0)
    allowed, may_start = bio_transitions(tags)
    moves = np.where(allowed, chance.normal(size=(4, 4)), -np.inf)
    first, last = np.where(may_start, 0.0, -np.inf), chance.normal(size=4)
    scores, mask = chance.normal(size=(1, 4, 4)), np.array([[True, True, True, False]])
    expected = np.zeros((3, 4))
    for a, b, c in itertools.product(range(4), repeat=3):
        total = (
            scores[0, range(3), [a, b, c]].sum() + first[a] + moves[a, b] + moves[b, c] + last[c]
        )
        expected[range(3), [a, b, c]] += np.exp(total / 1.3)
    found = Chain(moves, first, last).marginals(scores, mask, 1.3)[0, :3]
    np.testing.assert_allclose(found, expected / expected[0].sum(), atol=1e-6)


@pytest.fixture(scope="module")
def flagship():
    lexicon = frame_lexicon(support.FRAMES)
    labels = replace(support.LABELS, rolesets=lexicon.missing(support.LABELS.rolesets))
    return tiny_models.tiny_flagship(labels, lexicon=lexicon, dropout=0.0, own_trees=0.0)


def losses_of(model, sentences):
    batch = tiny_models.training_batch(sentences)
    soft = tf.nest.map_structure(
        lambda part: tf.constant(part, tf.as_dtype(part.dtype)), soft_labels_of(sentences)
    )
    losses = model.step_losses(model.prepare(batch._replace(runners_up=soft)))
    return {name: float(loss) for name, loss in losses.items()}


def test_the_loss_of_a_soft_label_is_the_mean_of_the_losses_of_hard_ones(flagship):
    frame = Frame(1, ("B-ARG0", "B-V", "B-ARG1", "O"), "turn", "01")
    sentence = Sentence(("Mia", "turned", "it", "down"), heads=(2, 0, 2, 2), frames=(frame,))
    other_tag = replace(frame, tags=("B-ARG0", "B-V", "O", "O"))
    other_roleset = frame.with_roleset("turn_down.05")
    cases = {
        "roles": (RunnerUp("tag", 0, 2, "O", 0.3), {"frames": (other_tag,)}),
        "arcs": (RunnerUp("head", -1, 0, 0, 0.3), {"heads": (0, 0, 2, 2)}),
        "rolesets": (RunnerUp("roleset", 0, 1, "turn_down.05", 0.3), {"frames": (other_roleset,)}),
    }
    hard = losses_of(flagship, [support.TRAIN[0], sentence])
    for task, (runner_up, change) in cases.items():
        other = losses_of(flagship, [support.TRAIN[0], replace(sentence, **change)])[task]
        soft = losses_of(flagship, [support.TRAIN[0], replace(sentence, runners_up=(runner_up,))])
        assert abs(other - hard[task]) > 1e-3, task
        assert soft[task] == pytest.approx(0.7 * hard[task] + 0.3 * other, abs=1e-4)


def test_a_teacher_has_the_same_runners_up_on_both_runtimes(flagship, tmp_path):
    texts = ["Mia turned it down", "Then she turned the big lamp down again"]
    requests = [Sentence(tuple(text.split()), frames=(Frame(1), Frame(2))) for text in texts]
    models.save_model(flagship, tmp_path)
    live = list(open_teacher(tmp_path).annotate(requests))
    add_light_form(tmp_path)
    light = list(open_teacher(tmp_path).annotate(requests))
    for one, other in zip(live, light, strict=True):
        chances = [{found[:4]: found.probability for found in s.runners_up} for s in (one, other)]
        assert chances[0] == pytest.approx(chances[1], abs=0.002)
        assert {found.kind for found in one.runners_up} == {"head", "tag", "roleset"}
        for kind, frame, word, label, _ in one.runners_up:
            own = one.frames[frame]
            assert label != {"head": one.heads[word], "tag": own.tags[word]}.get(kind, own.roleset)


def test_an_ensemble_of_packed_teachers_agrees_with_kerass(flagship, tmp_path):
    members = [tmp_path / "first", tmp_path / "second"]
    models.save_model(flagship, members[0])
    models.save_model(tiny_models.shaken(models.load_model(members[0]), 0.2), members[1])
    members.append(members[0])
    words = ("Then", "she", "turned", "the", "lamp", "down")
    # In Keras each member's roles read its own tree, so roles are compared on a given one.
    relations = tuple(flagship.labels.relations[:1]) * len(words)
    requests = [Sentence(words), Sentence(words, None, (3, 3, 0, 5, 3, 3), relations, (Frame(2),))]
    in_keras = open_teacher(members)
    live = list(in_keras.annotate(requests))
    for member in members[:2]:
        add_light_form(member)
    teacher = open_teacher(members)
    assert isinstance(teacher.backend._backend, PackedEnsemble)
    light = list(teacher.annotate(requests))
    # Unknown words have equal scores, so the best trees may differ. The scores may not.
    batch = make_batch([Sentence(words, heads=requests[1].heads)])
    found, expected = teacher.backend(batch), in_keras.backend(batch)
    np.testing.assert_allclose(*(tf.nn.softmax(x["arcs"]) for x in (found, expected)), atol=1e-4)
    np.testing.assert_array_equal(found["relations"], expected["relations"])
    scores = [{frame.predicate: frame.score for frame in s[0].frames} for s in (light, live)]
    assert scores[0] == pytest.approx(scores[1], abs=1e-4)
    assert light[1].frames == live[1].frames
    chances = [{found[:4]: found.probability for found in s[1].runners_up} for s in (light, live)]
    assert chances[0] == pytest.approx(chances[1], abs=0.002)
    assert light[1].runners_up != next(open_teacher(members[0]).annotate(requests[1:])).runners_up
