import itertools
import json
import re
from dataclasses import replace

import lxml.html
import matplotlib
import numpy as np
import pytest
import support
from support import DEV_FILE

from lisa_tf.corpus import Frame, Sentence
from lisa_tf.corpus.tags import Span, to_tags
from lisa_tf.scoring.analysis.breakdown import Breakdown, violations
from lisa_tf.scoring.analysis.comparison import compare
from lisa_tf.scoring.analysis.oracles import ORACLES, correct
from lisa_tf.scoring.analysis.plots import STYLE, confusion_matrix, draw_f1
from lisa_tf.scoring.analysis.significance import bootstrap, randomized_test
from lisa_tf.scoring.counts import Counts


def spans(text):
    """Reads "A0:0-2 A1:3-4"."""
    parts = (part.rpartition(":") for part in text.split())
    return frozenset(Span(role, *map(int, extent.split("-"))) for role, _, extent in parts)


@pytest.mark.parametrize(
    ("name", "gold", "found", "after"),
    [
        ("fix labels", "A0:0-2 A1:3-5", "A1:0-2 A2:3-4", "A0:0-2 A2:3-4"),
        ("move core argument", "A0:0-2", "A0:4-5", "A0:0-2"),
        ("move core argument", "A0:0-2", "A0:4-5 A1:1-2", None),
        ("move core argument", "A0:0-2 A0:6-7", "A0:4-5", None),
        ("move core argument", "AM-TMP:0-2 A1:5-7", "AM-TMP:3-4 A1:6-8", None),
        ("merge spans", "A1:0-5", "A2:0-2 AM-LOC:3-5", "A1:0-5"),
        ("merge spans", "A1:0-5", "A1:0-1 A1:3-5", None),
        ("split span", "A1:0-2 A2:2-5", "A0:0-5", "A1:0-2 A2:2-5"),
        ("split span", "A1:0-2 A2:4-5", "A1:0-5", None),
        ("fix boundary", "A1:0-4", "A1:1-6", "A1:0-4"),
        ("fix boundary", "A1:0-4 A2:6-8", "A1:1-2 A0:3-4 A0:6-7", None),
        ("fix boundary", "A1:0-4 A2:4-6", "A1:0-2 A2:3-6", "A1:0-4 A2:4-6"),
        ("drop argument", "A0:0-2", "A1:1-3 A2:4-5", "A1:1-3"),
        ("add argument", "A0:0-2 A1:4-5", "A2:1-3", "A2:1-3 A1:4-5"),
    ],
)
def test_each_oracle_on_a_worked_case(name, gold, found, after):
    assert correct(name, spans(gold), spans(found)) == spans(after or found)


def test_each_kind_of_violation_is_counted():
    tags = ("B-R-A1", "B-A0", "B-A0", "B-C-A1", "B-A1", "B-R-A2", "B-AM-X", "B-AM-X", "B-C-A0")
    assert list(violations(Frame(0, tags))) == ["unique core", "continuation", "reference"]


def test_spans_fall_into_buckets_by_the_words_between():
    def sentence(text):
        return Sentence(("w",) * 11, frames=(Frame(1, to_tags(spans(text), 11)),))

    breakdown = Breakdown()
    breakdown.add(sentence("A0:0-1 A1:3-6 A2:10-11"), sentence("A0:0-1 A2:3-6 A3:6-7"))
    assert breakdown.by_distance == {
        "0": Counts(1, 0, 0),
        "1-3": Counts(0, 1, 1),
        "4-7": Counts(0, 1, 0),
        "8+": Counts(0, 0, 1),
    }
    assert breakdown.by_length == {"11-20": Counts(1, 2, 2)}
    assert breakdown.confusion == {"A0": {"A0": 1}, "A1": {"A2": 1}}


@pytest.mark.parametrize("seed", range(3))
def test_the_randomized_test_agrees_with_every_swap(seed):
    first, second = np.random.default_rng(seed).integers(0, 4, (2, 7, 3))

    def lead(swaps, measure):
        chosen = np.array(swaps)[:, None]
        sides = np.where(chosen, second, first), np.where(chosen, first, second)
        a, b = (getattr(Counts(*side.sum(0)), measure) for side in sides)
        return a - b

    for measure, p in randomized_test(first, second, 20_000, 0).items():
        leads = np.array([lead(s, measure) for s in itertools.product([False, True], repeat=7)])
        exact = np.mean(leads * np.sign(leads[0]) >= abs(leads[0]) - 1e-9)
        assert p == pytest.approx(exact, abs=0.015)


def test_the_bootstrap_agrees_with_the_normal_approximation():
    counts = np.array([[1, 0, 0]] * 800 + [[0, 0, 1]] * 200)
    margin = 196 * np.sqrt(0.8 * 0.2 / 1000)
    assert bootstrap(counts, 3000, 0)["recall"] == pytest.approx(
        [80 - margin, 80 + margin], abs=0.3
    )


def test_a_report_gives_gold_100_everywhere_and_keeps_names_as_text(tmp_path):
    worse = tmp_path / "<b>$_x^$.bio"
    worse.write_text(DEV_FILE.read_text().replace("-ARG0", "-ARG1"))
    support.lisa("analyze", DEV_FILE, DEV_FILE, worse, "--out", tmp_path / "out", "--shuffles", 99)
    report = json.loads((tmp_path / "out/report.json").read_text())
    gold, other = report["systems"].values()
    for group in ("scores", "by_length", "by_distance", "by_role", "oracles"):
        assert {row.get("f1", 100) for row in gold[group].values()} == {100}
    assert gold["intervals"]["f1"] == [100, 100]
    assert [row["f1"] == 100 for row in other["oracles"].values()] == [False] + [True] * len(
        ORACLES
    )
    assert report["significance"][0]["p"]["f1"] == 0.01
    assert "<b>$" not in (tmp_path / "out/report.html").read_text()
    assert len(list((tmp_path / "out").glob("*.pdf"))) == 6


def test_a_report_accounts_for_every_error_and_says_what_each_number_is(tmp_path):
    gold, other = tmp_path / "gold.props", tmp_path / "other.bio"
    support.lisa("convert", DEV_FILE, gold)
    text = DEV_FILE.read_text()
    other.write_text(text.replace("-ARGM-", "-NEW-"))
    support.lisa("analyze", gold, other, "--out", tmp_path / "out", "--shuffles", 9)
    page = lxml.html.parse(tmp_path / "out/report.html").getroot()

    def table(path):
        return [[c.text_content().strip() for c in row] for row in page.xpath(f"{path}//tr")]

    confusions = table("//table[@class='confusion']")[1:]
    assert sum(int(row[2]) for row in confusions) == text.count("\tB-ARGM-") > 0
    header, *roles = table("//table[@id='by_role']")
    assert header == ["Role", "Number of gold arguments", "Strict F1 of other"]
    assert ["NEW-TMP", "0", "0.00"] in roles
    assert f"10 commonest roles. The table has all {len(roles)}." in page.text_content()
    f1s = table("//table[@id='f1']")[1:]
    assert [row[0] for row in f1s] == ["Strict F1", "Official F1", "Span F1"]
    assert table("//table[@id='oracles']")[1] == ["as predicted", f1s[2][2]]
    assert re.search(r"Fix labels: 3 of the \d+ frame", page.text_content())
    words = {word for sentence in support.DEV for word in sentence.words}
    shown = {span.text.split()[0] for span in page.xpath("//span[contains(@class, 'span')]")}
    assert len(shown) > 3
    assert shown <= words


def test_the_plot_of_confusions_counts_those_of_rare_roles_too():
    confusion = {f"A{n}": {f"A{n}": 99, f"A{(n + 1) % 14}": n + 1} for n in range(14)}
    labels, counts = confusion_matrix({"confusion": confusion})
    assert (len(labels), labels[-1], counts.sum()) == (11, "other roles", sum(range(1, 15)))
    assert counts[labels.index("A11"), labels.index("A12")] == 12


def test_what_the_gold_file_leaves_open_is_counted_by_no_measure_and_is_reported():
    frames = (Frame(0, ("B-V", "B-A1")), Frame(1, ("B-A0", "B-V")))
    predicted = Sentence(("a", "b"), frames=frames)
    gold = [replace(predicted, frames=frames[:1], undecided=(1,)), Sentence(("a", "b"))]
    found = compare(gold, {"": [predicted] * 2}, 1, 0)
    assert (found["undecided_words"], found["sentences_without_roles"]) == (1, 1)
    assert found["systems"][""]["oracles"]["as predicted"]["f1"] == 100


@pytest.mark.parametrize(("length", "count"), [(4, 2), (22, 4), (30, 3), (120, 8)])
def test_long_names_and_many_systems_stay_inside_a_plot(length, count):
    report = {"by_length": {"1-10": {"f1": 70}, "11-20": {"f1": 60}}}
    with matplotlib.rc_context(STYLE):
        figure = draw_f1({f"{n}{'a' * length}": report for n in range(count)}, "by_length")
        figure.draw_without_rendering()
        drawn = figure.get_tightbbox()
    assert all(figure.bbox_inches.contains(*corner) for corner in drawn.corners())
    assert figure.axes[0].bbox.height / figure.dpi > 1.5


def test_other_sentences_and_a_folder_in_use_are_refused(tmp_path):
    args = ["analyze", DEV_FILE, support.TRAIN_FILE, "--out", tmp_path]
    assert "sample-train.bio:1: the sentence" in support.refusal(*args)
    (tmp_path / "mine").touch()
    assert "holds mine" in support.refusal(*args)
