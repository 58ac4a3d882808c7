"""Negation, status, source and participants, from raw text through the bundled model.

Each line of wordings.txt is a document, in which `\\n` is a line break, and after `=>` what its rows
must say, in the form that claims.py describes.
"""

import json
from itertools import groupby
from pathlib import Path

import pytest
import support
from events.claims import broken_claims

import lisa_tf

pytestmark = pytest.mark.xdist_group("wordings")


def read_kinds():
    _, *sections = (Path(__file__).parent / "wordings.txt").read_text("utf-8").split("\n## ")
    return {
        name: [line.replace("\\n", "\n").split(" => ") for line in lines if line]
        for name, *lines in map(str.splitlines, sections)
    }


KINDS = read_kinds()


@pytest.fixture(scope="module")
def rows_of_each():
    labeler = lisa_tf.load()

    def label(texts):
        rows = {
            name: list(own) for name, own in groupby(labeler.events(texts), lambda row: row["id"])
        }
        return [rows.get(number, []) for number in range(len(texts))]

    return label


@pytest.mark.parametrize("kind", KINDS)
def test_each_wording_of(kind, rows_of_each):
    texts, claims = zip(*KINDS[kind], strict=True)
    found = map(broken_claims, claims, rows_of_each(texts))
    broken = {text: own for text, own in zip(texts, found, strict=True) if own}
    # A few are known to fail, and processors round the model's 8-bit products differently.
    assert len(broken) <= 1 + len(texts) // 20, broken


def test_the_manuals_example_prints_what_it_shows(capsys):
    [code], [shown] = (support.examples("docs/events.md", kind) for kind in ("python", "text"))
    exec(code, {})
    assert capsys.readouterr().out.split() == shown.split()


def test_the_shared_cases_hold(shared, rows_of_each):
    lines = (shared / "reports/events.jsonl").read_text("utf-8").splitlines()
    cases = list(map(json.loads, lines))
    failed = [
        case["text"]
        for case, rows in zip(cases, rows_of_each([case["text"] for case in cases]), strict=True)
        if not all(any(want.items() <= row.items() for row in rows) for want in case["want"])
        or any(row["predicate"] in case.get("absent", ()) for row in rows)
    ]
    assert len(cases) == 79
    assert len(failed) <= 2, failed
