"""The model in the package, on what goes wrong for users of other tools."""

import contextlib
import json
import re
import shlex
import shutil
import socket

import numpy as np
import pytest
import safetensors.numpy
import support
from serving import served_tags, tags_of

import lisa_tf
from lisa_tf.corpus import read_corpus
from lisa_tf.integrations.allennlp import Predictor
from lisa_tf.labeler.evaluation import evaluate
from lisa_tf.storage.finding import BUNDLED_FOLDERS
from lisa_tf.storage.linker_files import install_linker

pytestmark = pytest.mark.xdist_group("bundled")


@pytest.fixture(scope="module")
def labeler():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket, "socket", lambda *_, **__: pytest.fail("it used the network"))
        labeler = lisa_tf.load()
        labeler.label(["Hello."])
        return labeler


@pytest.fixture(scope="module")
def both(labeler):
    return {"bundled": labeler, "bundled-fast": lisa_tf.load("bundled-fast")}


def strict_f1(labeler, corpus):
    return evaluate(labeler, corpus, keep_predicates=False, keep_parse=False).strict.overall.f1


def roles(result):
    return {
        frame["roleset"]: {a["role"]: a["text"] for a in frame["arguments"]}
        for frame in result["frames"]
    }


def test_both_fit_in_60_megabytes():
    files = (support.ROOT / "lisa_tf/bundled").rglob("*")
    assert 1e6 < sum(path.stat().st_size for path in files) <= 60e6


# The floors are a point or two below what was measured, since CPUs round differently.
@pytest.mark.parametrize(("name", "floor"), [("bundled", 94.0), ("bundled-fast", 95.0)])
def test_f1_on_the_sample_corpus_has_not_dropped(both, name, floor):
    assert strict_f1(both[name], support.DEV) >= floor


@pytest.mark.parametrize(("name", "floor"), [("bundled", 83.8), ("bundled-fast", 81.0)])
def test_f1_on_a_tenth_of_dev_has_not_dropped(both, shared, name, floor):
    assert strict_f1(both[name], read_corpus([shared / "ewt/dev.bio"])[::10]) >= floor


def test_copulas_are_predicates(labeler):
    [result] = labeler.label(["The soup is cold."])
    assert roles(result)["be.01"] == {"ARG1": "The soup", "ARG2": "cold"}


@pytest.mark.parametrize(
    ("text", "roleset"),
    [
        ("She bought a lamp.", "buy.01"),
        ("Prices fell.", "fall.01"),
        ("They dug a well.", "dig.01"),
        ("The council authorised it.", "authorize.01"),
        ("The tide eroded the cliffs.", "erode.01"),
        ("They are vandalizing the park.", "vandalize.01"),
        ("He glorified the war.", "glorify.01"),
    ],
)
def test_inflected_and_unseen_predicates_get_their_lemma(labeler, text, roleset):
    assert roleset in roles(labeler.label([text])[0])


@pytest.mark.parametrize("case", [str.title, str.capitalize])
@pytest.mark.parametrize(
    "parts",
    [
        ("regulator", "fines", "broker"),
        ("museum", "returns", "stolen statue"),
        ("operator", "delays", "network launch"),
        ("tariffs", "hurt", "exporters"),
    ],
)
def test_a_headline_has_its_verb_though_that_could_be_a_noun(labeler, parts, case):
    [row] = [r for r in labeler.events([case(" ".join(parts))]) if r["agent"]][:1]
    assert tuple(row[key].lower() for key in ("agent", "predicate", "patient")) == parts


def test_a_title_of_nouns_gets_no_verb(labeler):
    for result in labeler.label(["Human Resources Policy", "Quarterly Sales Report"]):
        assert not any(tag.startswith("VB") for tag in result["pos"])


def test_the_shared_headlines_hold(labeler, shared):
    for line in (shared / "reports/headlines.jsonl").read_text("utf-8").splitlines():
        case = json.loads(line)
        rows = list(labeler.events([case["text"]]))
        assert all(any(want.items() <= row.items() for row in rows) for want in case["want"])


def test_a_sentence_without_predicates_has_words_and_no_frames(labeler):
    for count in (1, 3):
        results = labeler.label(["What a day!"] * count)
        assert [(len(r["words"]), r["frames"]) for r in results] == [(4, [])] * count


def test_the_callers_predicates_and_parse_override_its_own(labeler):
    words = ["Council", "backs", "plan", "to", "curb", "parking"]
    own, given = labeler.label([words] * 2, [[1, 5]] * 2, [None, [0] * 6])
    assert [frame["predicate"] for frame in own["frames"]] == [1, 5]
    assert given["heads"] == [0] * 6
    assert given["frames"] != own["frames"]


def test_frames_without_arguments_can_be_left_out(labeler):
    text = ["Did she say he could go?"]
    assert "do.01" in roles(labeler.label(text)[0])
    assert list(roles(labeler.label(text, drop_empty=True)[0])) == ["say.01", "go.02"]


def test_odd_and_long_items_keep_their_words_or_fail_alone(labeler):
    items = ["(^_^) ~~ *** ℃", "", f"She typed {'x' * 2000} twice", "a " * 600, "She left."]
    results = labeler.label(items)
    assert ["".join(r["words"]) for r in results] == [item.replace(" ", "") for item in items]
    assert ["error" in result for result in results] == [False, False, False, True, False]
    assert {len(frame["tags"]) for frame in results[2]["frames"]} == {4}
    words = ["a", "45-year-old", "man", "left"]
    assert labeler.label([words])[0]["words"] == words


def test_a_sentence_is_the_same_alone_and_anywhere_in_a_batch(labeler):
    text, others = "Zoë’s aunt didn’t sell the farm.", [s.words for s in support.DEV]
    results = labeler.label([text, *others, text])
    support.assert_same_results([results[0], results[-1]], labeler.label([text]) * 2)


def test_the_command_gives_what_python_does(labeler):
    text = "The soup that Mia made is cold."
    printed = support.lisa("predict", text, "--format", "jsonl").stdout
    support.assert_same_results([json.loads(printed)], labeler.label_prose(text))


def test_the_readme_shows_what_the_quickstart_prints():
    [text] = re.findall(r'events -- "\$\{1:-(.*)\}"', (support.ROOT / "bin/quickstart").read_text())
    assert support.lisa("events", text).stdout == support.examples("README.md", "text")[0]


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("README.md", ["agent_entity", "ARG0 Mia"]),
        ("docs/labelling.md", ["ARG0"] * 3),
        ("docs/documents.md", ["('heading', 'Pets')"]),
    ],
)
def test_the_documented_python_runs(labeler, page, expected, monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(lisa_tf, "load", lambda model="bundled": {"bundled": labeler}[model])
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sentences.txt").write_text("Mia fed the cat.\n")
    for code, words in zip(support.examples(page, "python"), expected, strict=True):
        exec(code, {})
        printed = capsys.readouterr().out
        assert words in printed
        if page == "README.md" and "events" in code:
            assert printed.split() == support.examples(page, "text")[1].split()


def test_allennlps_users_get_verbs_only(labeler):
    text = "His decision surprised us."
    assert [verb["verb"] for verb in Predictor(labeler).predict(text)["verbs"]] == ["surprised"]
    assert len(labeler.label([text])[0]["frames"]) == 2


def test_its_export_gives_the_live_tags(tmp_path):
    [command] = [c for c in support.examples("docs/serving.md", "sh") if c.startswith("lisa ex")]
    with contextlib.chdir(tmp_path):
        support.lisa(*shlex.split(command, comments=True)[1:])
    assert served_tags(tmp_path / "serving/lisa/1", support.DEV) == tags_of(
        lisa_tf.load(runtime="tensorflow"), support.DEV
    )


def test_a_new_linker_leaves_the_card_free_to_change(tmp_path):
    folder = shutil.copytree(BUNDLED_FOLDERS["bundled"], tmp_path / "model")
    (folder / "README.md").write_text("A card.")
    install_linker(BUNDLED_FOLDERS["bundled"] / "linker", folder)
    (folder / "README.md").unlink()
    assert lisa_tf.load(folder).linker


@pytest.mark.parametrize("name", BUNDLED_FOLDERS)
def test_no_product_can_saturate(name):
    arrays = safetensors.numpy.load_file(BUNDLED_FOLDERS[name] / "weights.safetensors")
    kernels = [array for key, array in arrays.items() if key.endswith("widen.kernel")]
    assert max(int(np.abs(kernel).max()) for kernel in kernels) == 64
