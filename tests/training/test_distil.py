import lzma
import shutil
from collections import Counter
from unittest import mock

import pytest
import support

import lisa_tf
from lisa_tf.corpus import Frame, Sentence
from lisa_tf.errors import ConfigError
from lisa_tf.storage.finding import locate
from lisa_tf.training.distillation import silver
from lisa_tf.training.distillation.choice import rank
from lisa_tf.training.run_directory import RunDirectory


def lines(genre, verb, count):
    return [Sentence(("we", verb, str(n)), document=genre) for n in range(count)]


def test_rare_predicates_come_first_in_every_genre_and_repeats_never():
    gold = [Sentence(("we", "run"), frames=(Frame(1),))] * 99
    text = [*lines("news", "run", 200), *lines("news", "amble", 200), *lines("law", "sue", 100)]
    ranked = list(rank([*text, *text[:50], Sentence(())], gold, {"run", "amble", "sue"}))
    assert Counter(ranked) == Counter(text)
    first = Counter(sentence.words[1] for sentence in ranked[:90])
    assert first["sue"] == 30  # A genre of a quarter of the size gets half as many turns.
    assert first["amble"] > 10 * first["run"]


class Echo:
    """A teacher that counts its shards, and is interrupted at one of them."""

    def __init__(self, fails_at=None):
        self.shards, self.fails_at = 0, fails_at

    def annotate(self, sentences):
        self.shards += 1
        yield sentences[0]
        if self.shards == self.fails_at:
            raise KeyboardInterrupt
        yield from sentences[1:]


def test_labelling_resumes_and_grows_by_whole_shards(tmp_path, monkeypatch):
    monkeypatch.setattr(silver, "SHARD_WORDS", 6)
    text, folder = lines("news", "run", 9), silver.SilverFolder(tmp_path)
    with folder.claim({"teacher": 1}):
        folder.rank(lambda: text)
        with pytest.raises(KeyboardInterrupt):
            folder.label(lambda teacher=Echo(fails_at=2): teacher, 15)  # noqa: B008
    assert list(folder.read()) == text[:2]
    for words, shards, sentences in ((15, 2, 5), (15, 0, 5), (None, 2, 9)):
        teacher = Echo()
        with folder.claim({"teacher": 1}):
            folder.rank(lambda: pytest.fail("it ranked again"))
            folder.label(lambda teacher=teacher: teacher, words)
        assert (teacher.shards, list(folder.read(words))) == (shards, text[:sentences])
    with pytest.raises(ConfigError, match="another teacher"), folder.claim({"teacher": 2}):
        pass


def test_a_student_learns_a_teachers_roles_from_text_alone(
    trained, tmp_path, interrupt_at, export_without_graph
):
    text = [" ".join(sentence.words) + "\r\n" for sentence in support.TRAIN]
    (tmp_path / "pets.a.txt").write_text("".join(text[:100]), "utf-8-sig")
    (tmp_path / "chores.b.txt.xz").write_bytes(lzma.compress("".join(text[100:]).encode()))
    files, run = sorted(tmp_path.glob("*.txt*")), tmp_path / "run"
    arguments = ["distil", trained, "--text", *files, support.DATA / "tiny.gin", "--save_dir", run]
    arguments += ["--dev_files", support.DEV_FILE, "--gin_param", "Experiment.corpus = None"]
    arguments += ["--probabilities", "--headlines", 0.2, "--passes", 9, "--text_format", "lines"]
    with interrupt_at(2), support.eagerly():
        support.lisa(*arguments, status=130)
    with mock.patch(
        "lisa_tf.training.distillation.recipe.open_teacher", side_effect=AssertionError
    ):
        result = support.lisa(*arguments)
    assert ("Resuming from step 2" in result.stderr, result.stdout) == (True, f"{run}/export/1\n")
    assert {s.id for s in silver.SilverFolder(run / "silver").read()} == {"pets", "chores"}
    assert RunDirectory(run / "student").progress().best[0]["score"] > 50
    assert lisa_tf.load(run).label(["Mia fed the cat ."])[0]["frames"][0]["predicate"] == 1
    shutil.rmtree(run / "export")  # As it is while the student trains.
    assert locate(run) == [RunDirectory(run / "student").best_model()]

    assert "rolesets or sources" in support.refusal(*arguments, "--passes", 2)
    files[1].write_text("Something else.")
    assert "another text" in support.refusal(*arguments)
