from itertools import count, islice

import pytest
import tiny_models

import lisa_tf
from lisa_tf import layers
from lisa_tf.labeler import Labeler

pytestmark = pytest.mark.xdist_group("labeler")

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
    unsure = {"role": 0, "score": 0}
    assert [a | unsure for a in frame["arguments"]] == [a | unsure for a in arguments]
    assert all(0 < part["score"] <= 1 for part in (frame, *frame["arguments"]))
    assert (frame["predicate"], frame["tags"][:2]) == (1, ["B-ARG0", "B-V"])


def test_awkward_items_keep_their_place_and_their_words(labeler):
    items = ["What a day !", "", ["a", "45-year-old", "New York", ""], "(^_^) ~~ ℃", "x" * 2000]
    results = labeler.label(items)
    assert ["".join(r["words"]) for r in results] == [
        "".join(i).replace(" ", "") if isinstance(i, str) else "".join(i) for i in items
    ]
    assert results[2]["words"] == items[2]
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


def test_a_pipe_is_lazy_and_ordered_and_passes_ids_through(labeler):
    items = ({"id": number, "text": "Mia slept." * (number % 2)} for number in count())
    assert [result["id"] for result in islice(labeler.pipe(items), 5)] == list(range(5))


def test_prose_is_split_into_sentences_that_say_where_they_start(labeler):
    text = "Mia fed\r\nthe cat. Zoë slept.\n\nNo"
    results = labeler.label_prose(text)
    assert [r["text"] for r in results] == ["Mia fed\r\nthe cat.", "Zoë slept.", "No"]
    assert all(text.startswith(r["text"], r["start"]) for r in results)
    assert "<svg" in results._repr_html_()
    assert "Zoë" in results[1]._repr_html_()


def test_frames_are_filtered_by_kind(labeler):
    def kept(**options):
        return [f["predicate"] for f in labeler.label([WORDS], [[1, 3]], **options)[0]["frames"]]

    assert (kept(), kept(kinds=["verb"]), kept(kinds=["noun", "other"])) == ([1, 3], [1], [3])
    assert labeler.label([["slept"]], [[0]], drop_empty=True)[0]["frames"] == []
    with pytest.raises(lisa_tf.LisaError, match="verb, noun"):
        kept(kinds=["verbs"])


def test_several_roots_and_unseen_relations_are_accepted_with_a_warning(labeler, caplog):
    labeler = Labeler(labeler.backend)  # Each warns only once.
    [result] = labeler.label([WORDS], heads=[[0, 0, 4, 2, 2]], relations=[["SBJ"] * 5])
    assert (result["heads"], result["relations"]) == ([0, 0, 4, 2, 2], ["SBJ"] * 5)
    assert "another scheme" in caplog.text


def test_a_model_says_what_it_must_be_given():
    labeler = tiny_models.labeler_of(tiny_models.tiny_bilstm(layers.TreePosition, detector_units=0))
    with pytest.raises(lisa_tf.LisaError, match="--predicates gold"):
        labeler.label([WORDS])
    with pytest.raises(lisa_tf.LisaError, match="--parser MODEL"):
        labeler.label([WORDS], predicates=[[1]])
