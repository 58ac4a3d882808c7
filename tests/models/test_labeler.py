import pytest
import support

import lisa_tf
from lisa_tf import layers
from lisa_tf.labeler import Labeler

WORDS = ["Mia", "fed", "the", "cat", "."]


@pytest.fixture(scope="module", params=["", "export"], ids=["live", "exported"])
def labeler(request, trained):
    return lisa_tf.load(trained / request.param)


def test_a_result_has_the_documented_shape(labeler):
    arguments = [
        {"role": "ARG0", "start": 0, "end": 1, "text": "Mia"},
        {"role": "ARG2", "start": 2, "end": 4, "text": "the  cat"},
    ]
    [result] = labeler.label(["Mia fed the  cat ."], heads=[[2, 0, 4, 2, 2]])
    assert result["offsets"] == [[0, 3], [4, 7], [8, 11], [13, 16], [17, 18]]
    assert (result["words"], result["pos"]) == (WORDS, ["NNP", "VBD", "DT", "NN", "."])
    [frame] = result["frames"]
    # The tiny model may confuse one numbered role with another.
    assert [a | {"role": 0} for a in frame["arguments"]] == [a | {"role": 0} for a in arguments]
    assert (frame["predicate"], frame["tags"][:2]) == (1, ["B-ARG0", "B-V"])


def test_awkward_items_keep_their_place_and_their_words(labeler):
    items = ["What a day !", "", ["a", "45-year-old", "New York", ""], "(^_^) ~~ ℃", "x" * 2000]
    results = labeler.label(items)
    assert [r["words"] for r in results] == [i.split() if isinstance(i, str) else i for i in items]
    assert all(len(r["pos"]) == len(r["heads"]) == len(r["words"]) for r in results)
    assert labeler.label(["What a day !"], predicates=[[]])[0]["frames"] == []
    assert labeler.label([]) == []


def test_given_predicates_override_detection(labeler):
    results = labeler.label([WORDS, WORDS], predicates=[[3, 0], None])
    assert [[f["predicate"] for f in r["frames"]] for r in results] == [[0, 3], [1]]


@pytest.mark.parametrize(
    ("item", "supplies", "cause"),
    [
        (["a"] * 600, {}, "limit of 500"),
        (7, {}, "must be a string"),
        ("a \ud800", {}, "surrogate"),
        (WORDS, {"predicates": [5]}, "not among"),
        (WORDS, {"heads": [2, 1, 0, 3, 3]}, "cycle"),
        (WORDS, {"heads": [9, 0, 2, 2, 2]}, "outside"),
        (WORDS, {"heads": [0]}, "1 heads for 5"),
    ],
)
def test_a_bad_item_fails_alone(labeler, item, supplies, cause):
    bad, good = labeler.label([item, WORDS], **{k: [v, None] for k, v in supplies.items()})
    assert cause in bad["error"]
    assert good == labeler.label([WORDS])[0]


def test_several_roots_and_unseen_relations_are_accepted_with_a_warning(labeler, caplog):
    labeler = Labeler(labeler.backend)  # Each warns only once.
    [result] = labeler.label([WORDS], heads=[[0, 0, 4, 2, 2]], relations=[["SBJ"] * 5])
    assert (result["heads"], result["relations"]) == ([0, 0, 4, 2, 2], ["SBJ"] * 5)
    assert "another scheme" in caplog.text


def test_a_model_says_what_it_must_be_given():
    labeler = support.labeler_of(support.tiny_bilstm(layers.TreePosition, detector_units=0))
    with pytest.raises(lisa_tf.LisaError, match="--predicates gold"):
        labeler.label([WORDS])
    with pytest.raises(lisa_tf.LisaError, match="--parser MODEL"):
        labeler.label([WORDS], predicates=[[1]])
