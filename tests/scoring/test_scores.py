import json

import pytest
import support

from lisa_tf.corpus import Frame, Sentence
from lisa_tf.errors import CorpusError
from lisa_tf.scoring import score


def sentence(*frames):
    frames = tuple(Frame(p, tuple(tags.split()), name) for p, name, tags in frames)
    return Sentence(tuple("abcd"), frames=frames)


def counts(gold, predicted, kind="srl"):
    scores = score([gold], [predicted]).as_dict()[kind]
    return scores["correct"], scores["excess"], scores["missed"]


@pytest.mark.parametrize(
    ("report", "gold", "predicted"),
    [
        ("official.txt", "ewt/dev.props", "scoring/damaged.props"),
        ("official.txt", "ewt/dev.bio", "scoring/damaged.props"),
        ("official-swapped.txt", "scoring/damaged.props", "ewt/dev.props"),
    ],
)
def test_the_table_is_the_official_scorers(shared, report, gold, predicted):
    expected = (shared / "scoring" / report).read_text().splitlines()
    printed = support.lisa("score", shared / gold, shared / predicted).stdout.splitlines()
    assert printed[: len(expected)] == expected


@pytest.mark.parametrize(
    ("gold", "predicted", "expected"),
    [
        ("B-A0 B-V B-C-A0 O", "B-A0 B-V B-C-A0 O", (1, 0, 0)),
        ("B-A0 B-V B-C-A0 O", "B-A0 B-V O O", (0, 1, 1)),
        ("O B-V B-A1 I-A1", "O B-V B-A1 B-C-A1", (0, 1, 1)),
        ("O B-V B-A1 I-A1", "O B-V B-C-A1 I-C-A1", (1, 0, 0)),
        ("B-A0 B-V B-R-A0 O", "B-A0 B-V O O", (1, 0, 1)),
        ("O B-V B-C-V O", "O B-V O O", (0, 0, 0)),
    ],
)
def test_continuations_references_and_verbs_follow_the_official_rules(gold, predicted, expected):
    assert counts(sentence((1, "go", gold)), sentence((1, "go", predicted))) == expected


def test_only_the_strict_score_charges_for_an_invented_predicate():
    gold, predicted = sentence(), sentence((1, "go", "B-A0 B-V O O"))
    assert counts(gold, predicted) == (0, 0, 0)
    assert counts(gold, predicted, "srl_strict") == (0, 1, 0)


def test_only_the_official_score_minds_a_predicates_name():
    gold, predicted = sentence((1, "go", "B-A0 B-V O O")), sentence((1, "went", "B-A0 B-V O O"))
    assert counts(gold, predicted) == (0, 0, 1)
    assert counts(gold, predicted, "srl_strict") == (1, 0, 0)


def test_attachment_skips_words_that_are_all_punctuation():
    words = ("a", "$", "``", "-LRB-", "%", "--")
    gold = Sentence(words, heads=(0, 1, 1, 1, 1, 1), relations=("x",) * 6)
    predicted = Sentence(words, heads=(0, 1, 1, 2, 2, 2), relations=("x", "y", *"xxxx"))
    assert score([gold], [predicted]).as_dict() == {"parse": {"uas": 75, "las": 50}}


@pytest.mark.parametrize("other", [support.DEV[1:], support.DEV[:-1]])
def test_files_of_other_sentences_are_refused(other):
    with pytest.raises(CorpusError, match=r"sample-dev.bio:\d+"):
        score(support.DEV, other)


def test_scoring_and_help_import_no_tensorflow():
    code = """if True:
        import sys
        from lisa_tf.cli import main
        for args in (["--help"], ["train", "--help"], ["configs"], ["score", *sys.argv[1:]]):
            main(args, standalone_mode=False)
        assert not {"tensorflow", "keras", "gin"} & set(sys.modules)
    """
    printed = support.python(code, support.DEV_FILE, support.DEV_FILE, "--json")
    assert json.loads(printed.splitlines()[-1])["srl"]["f1"] == 100
