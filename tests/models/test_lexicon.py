"""Frame files, and the rolesets and roles that a model takes from them."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
import support
import tensorflow as tf
import tiny_models
from hypothesis import given
from hypothesis import strategies as st
from serving import served_tags, tags_of

from lisa_tf import layers, models
from lisa_tf.corpus import Frame, Sentence
from lisa_tf.corpus.propbank.examples import frame_examples
from lisa_tf.corpus.propbank.frame_files import frame_lexicon
from lisa_tf.corpus.propbank.inflections import inflections_of
from lisa_tf.corpus.propbank.lexicon import Lexicon
from lisa_tf.corpus.tags import legalize, to_spans
from lisa_tf.export import export_model
from lisa_tf.features.batch import Totals
from lisa_tf.models.heads.role_decoder import RoleDecoder
from lisa_tf.training.new_labels import load_extended

pytestmark = pytest.mark.xdist_group("lexicon")


@pytest.fixture(scope="module")
def lexicon():
    return frame_lexicon(support.FRAMES)


def frame_of(labeler, text, predicate=1):
    [answer] = labeler.annotate([Sentence(tuple(text.split()), frames=(Frame(predicate),))])
    return answer.frames[0]


def test_the_files_give_facts_whether_well_formed_or_not(lexicon):
    assert {roleset.name: dict(roleset.roles) for roleset in lexicon.rolesets} == {
        "dig.01": {0: "PAG", 1: "PPT"},
        "sleep.01": {0: "PAG"},
        "take.LV": {},
        "turn.01": {0: "PAG", 1: "PPT"},
        "turn_down.05": {0: "PAG", 1: "PPT"},
    }
    assert lexicon.candidates["turned"] == [("turn.01", "", "v"), ("turn_down.05", "down", "v")]
    assert lexicon.candidates["asleep"] == [("sleep.01", "", "j")]
    assert lexicon.lemmas["dug"] == "dig"
    assert Lexicon.from_config(lexicon.get_config()) == lexicon


def test_british_spellings_are_forms_of_the_american():
    forms = inflections_of([("authorize", "v"), ("favor", "v"), ("size", "v")])
    assert {"authorise", "authorised", "favouring"} <= {
        *forms["authorize", "v"],
        *forms["favor", "v"],
    }
    assert forms["size", "v"] == ("sized", "sizes", "sizing")


def test_an_example_labels_one_predicate_and_leaves_the_rest_unknown():
    gulls, committee = frame_examples(support.FRAMES)
    assert " ".join(gulls.words) == '" Gulls turn in the wind . "'
    assert (gulls.pos, gulls.heads, gulls.undecided) == (None, None, (0, 1, 3, 4, 5, 6, 7))
    [frame] = committee.frames
    assert frame.roleset == "turn_down.05"
    assert to_spans(frame.tags) == [("ARG0", 0, 2), ("V", 2, 3), ("ARG1", 3, 8), ("C-V", 8, 9)]


def test_the_command_fetches_the_files_that_experiments_read(tmp_path):
    assert "lisa data frames" in support.refusal(
        "train", "ewt-bundled", *support.FILES, "--save_dir", tmp_path / "run"
    )
    archive = shutil.make_archive(tmp_path / "f", "gztar", support.ROOT / "tests", "data/frames")
    assert "5 rolesets" in support.lisa("data", "frames", "--source", archive).stdout
    assert len(list(frame_examples())) == 2


def test_whatever_its_weights_a_model_invents_no_roleset(lexicon):
    labeler = tiny_models.labeler_of(tiny_models.tiny_flagship(lexicon=lexicon))
    wanted = {
        "They dug": "dig.01",  # Never seen in training.
        "They bought": "buy.01",  # Only seen in training.
        "They TURNED it up": "turn.01",
        "They fell": "fall.XX",
        "They Blorfed": "blorfed.XX",
    }
    assert {text: frame_of(labeler, text).roleset for text in wanted} == wanted


def test_fine_tuning_adds_a_roleset_and_keeps_the_others_vectors(lexicon, tmp_path):
    old = tiny_models.tiny_flagship(lexicon=lexicon)
    models.save_model(old, tmp_path / "old")
    own = Sentence(("We", "Blorfed"), frames=(Frame(1, ("B-ARG9", "B-V"), "blorf", "07"),))
    new = load_extended(tmp_path / "old", layers.Labels.count([own]))
    assert frame_of(tiny_models.labeler_of(new), "They blorfed").roleset == "blorf.07"
    assert np.array_equal(new.senses.vectors.table.numpy()[:-1], old.senses.vectors.table)


def test_a_particle_verb_is_chosen_only_with_its_particle(lexicon):
    model = tiny_models.tiny_flagship(lexicon=lexicon)
    distances = model.senses.particle_distances.table
    distances.assign(distances + 1000)
    labeler = tiny_models.labeler_of(model)
    assert frame_of(labeler, "They turned it down").roleset == "turn_down.05"
    assert frame_of(labeler, "They turned it over").roleset == "turn.01"


@pytest.mark.parametrize("own_roles", [False, True])
def test_a_numbered_role_that_the_roleset_lacks_can_be_forbidden(lexicon, own_roles):
    model = tiny_models.tiny_flagship(
        lexicon=lexicon, decoding=models.Decoding(own_roles=own_roles)
    )
    bias = model.roles.classifier.bias
    tag = np.arange(-bias.shape[0], 0) == support.LABELS.tags.index("B-ARG1") - len(
        support.LABELS.tags
    )
    bias.assign(bias + 1000 * tag)
    labeler = tiny_models.labeler_of(model)
    assert frame_of(labeler, "They dug").tags == ("B-ARG1", "B-V")
    assert ("B-ARG1" in frame_of(labeler, "They slept").tags) is not own_roles


TAGS = ["O", "B-V", "B-ARG0", "I-ARG0", "B-ARG1", "B-R-ARG0", "B-ARGM-TMP"]
DECODERS = [
    RoleDecoder(layers.Labels(TAGS), models.Decoding(unique_roles=unique))
    for unique in (False, True)
]


@given(st.integers(0, 999))
def test_of_a_repeated_numbered_role_only_the_most_probable_span_is_kept(seed):
    logits = tf.constant(np.random.default_rng(seed).normal(0, 2, (2, 7, len(TAGS))), tf.float32)
    inputs = logits, tf.constant([0, 0]), tf.sequence_mask([7, 5])
    (free, confidences), (unique, _) = (decoder.decode(*inputs) for decoder in DECODERS)
    for row in range(2):
        spans, kept = ([TAGS[n] for n in ids[row].numpy() if n >= 0] for ids in (free, unique))
        assert list(legalize(kept)) == kept
        by_confidence = sorted(to_spans(spans), key=lambda s: float(confidences[row, s.start]))
        best = {span.role: span for span in by_confidence}
        wanted = [s for s in to_spans(spans) if s.role not in ("ARG0", "ARG1") or s == best[s.role]]
        assert to_spans(kept) == wanted


def test_it_learns_alone_as_in_a_batch_and_survives_saving_and_export(lexicon, tmp_path):
    decoding = models.Decoding(crf=True, own_roles=True, unique_roles=True)
    sentences = [*support.DEV[:3], *frame_examples(support.FRAMES)]
    labels = layers.Labels.count([*support.TRAIN, *sentences])
    inputs = layers.Spelling(8, 512)  # With one vector for all unknown words, heads would tie.
    model = tiny_models.tiny_flagship(
        labels, inputs, lexicon=lexicon, decoding=decoding, dropout=0, own_trees=0
    )
    with tf.GradientTape() as tape:
        whole = tiny_models.losses_of(model, sentences)
    assert all(g is not None for g in tape.gradient(whole, model.trainable_weights))
    totals = Totals.of(sentences)
    parts = [tiny_models.losses_of(model, [s], totals) for s in sentences]
    assert float(whole["rolesets"]) > 0
    for task, loss in whole.items():
        assert float(loss) == pytest.approx(sum(float(part[task]) for part in parts), rel=1e-4)

    models.save_model(model, tmp_path / "saved")
    requests = [replace(s, undecided=()) for s in support.requests(sentences, predicates=True)]
    live, loaded = map(tiny_models.labeler_of, (model, models.load_model(tmp_path / "saved")))
    assert list(loaded.annotate(requests)) == list(live.annotate(requests))
    assert served_tags(export_model(model, tmp_path / "export"), sentences) == tags_of(
        live, sentences
    )
