import re
import runpy
import shlex
import shutil

import click
import pytest
import support

from lisa_tf.cli import main
from lisa_tf.corpus.datasets.places import remember

PAGES = [
    "README.md",
    "CHANGELOG.md",
    *sorted(f"docs/{path.name}" for path in support.ROOT.glob("docs/*.md")),
]


def commands(page):
    """Returns the arguments of each `lisa` command on a page, without any redirection."""
    lines = "".join(support.examples(page, "sh")).replace("\\\n", " ").splitlines()
    calls = (re.split(" [>|] ", line)[0] for line in lines if line.startswith("lisa "))
    return [shlex.split(call, comments=True)[1:] for call in calls]


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)])
def test_documented_commands_and_flags_exist(page):
    for arguments in commands(page):
        command, context = main, click.Context(main)
        while isinstance(command, click.Group):
            command = command.get_command(context, arguments.pop(0))
        known = {name for parameter in command.params for name in parameter.opts}
        assert {word.split("=")[0] for word in arguments if word.startswith("--")} <= known


def test_links_lead_to_files_and_headings():
    for page in PAGES:
        source = support.ROOT / page
        for link in re.findall(r"\]\(([\w./#-]+)\)", source.read_text()):
            name, _, anchor = link.partition("#")
            text = (source.parent / name if name else source).read_text(errors="replace")
            headings = re.findall(r"(?m)^#+ (.*)", text)
            slugs = {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in headings}
            assert not anchor or anchor in slugs, f"{page}: {link}"


def test_the_readme_leads_from_a_corpus_to_an_export(tmp_path, monkeypatch, export_without_graph):
    train, evaluate, export = commands("README.md")[-3:]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data/ewt").mkdir(parents=True)
    shutil.copy(support.TRAIN_FILE, "data/ewt/train.bio")
    shutil.copy(support.DEV_FILE, "data/ewt/dev.bio")
    remember("ewt", tmp_path / "data/ewt")
    support.lisa(*train, support.DATA / "tiny.gin", "--gin_param", "Optimization.max_steps = 2")
    assert "Strict" in support.lisa(*evaluate).stdout
    support.lisa(*export)
    assert (tmp_path / "serving/lisa/1/saved_model.pb").is_file()


def run_python_of(page, names):
    for code in support.examples(page, "python"):
        exec(code, names)
    return names


def test_the_examples_on_a_trained_model_run(trained, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(trained, "runs/lisa")
    shutil.copytree(trained / "export", "serving/lisa")
    assert (
        "tags"
        in run_python_of("docs/export.md", {})["model"]
        .signatures["serving_default"]
        .structured_outputs
    )
    assert run_python_of("docs/models.md", {})["attention"].weights.shape == (1, 2, 5, 5)
    assert (tmp_path / "parse-head.svg").is_file()


def test_the_examples_of_layers_run():
    names = runpy.run_path(support.ROOT / "docs/examples/tagger.py")
    names["embedder"] = names["layers"].WordEmbedder.from_words(["cat"], units=8)
    run_python_of("docs/layers.md", names)
    assert names["model"].output.keys() == {"tags", "lattice", "parse"}
    assert names["classifier"].output.shape == (None, 1)


def test_every_page_with_python_has_a_test_that_runs_it():
    tests = "".join(path.read_text() for path in support.ROOT.glob("tests/**/test_*.py"))
    assert [p for p in PAGES if support.examples(p, "python") and f'"{p}"' not in tests] == []
