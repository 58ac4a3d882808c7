import errno
import io
import json
import tarfile
from dataclasses import replace

import pooch
import pytest
import support
from support import DEV_FILE

from lisa_tf.corpus import read_corpus
from lisa_tf.corpus.formats import writing
from lisa_tf.training.config.experiment import configured

TREES = "1 Dogs _ _ NNS _ 2 nsubj _ _\n2 bark _ _ VBP _ 0 root _ _\n\n1 Hi _ _ UH _ 0 root _ _\n"
SKELETON = "d 0 0 [WORD] NNS (TOP* - - (ARG0*)\nd 0 1 [WORD] VBP *) bark bark.01 (V*)\n"
UD = {
    **{f"not-to-release/file-lists/files.{s}": "mail/a.conllu\n" for s in ("train", "dev", "test")},
    "not-to-release/sources/mail/a.conllu": TREES,
    "LICENSE.txt": "Theirs.",
}
UP_COMMIT = "b955f2aa8295834fcd0256c131de641116a8443a"
PROPBANK = {"data/google/ewt/mail/00/a.gold_skel": SKELETON, "LICENSE": "Theirs too."}


def archive(path, files):
    with tarfile.open(path, "w:gz") as file:
        for name, text in files.items():
            member = tarfile.TarInfo(f"top/{name}")
            member.size = len(text)
            file.addfile(member, io.BytesIO(text.encode()))
    return path


def test_the_corpus_is_downloaded_joined_credited_and_then_found(tmp_path, monkeypatch):
    assert "lisa data ewt" in support.refusal("train", "ewt-sa-small", "--save_dir", tmp_path / "r")
    stray = {f"{'../' * depth}escaped": "x" for depth in range(1, 5)}
    ud = archive(tmp_path / "ud.tar.gz", UD | stray)
    propbank = archive(tmp_path / "pb.tar.gz", PROPBANK)
    monkeypatch.setattr(pooch, "retrieve", lambda url, *_, **__: ud if "UD_" in url else propbank)
    printed = support.lisa("data", "ewt", tmp_path / "ewt").stdout
    assert "1 sentences, 2 words, 1 predicates\n  1 sentence(s) left out" in printed
    assert "Silveira" in (tmp_path / "ewt/CREDITS.txt").read_text()
    assert not list(tmp_path.rglob("escaped"))
    with configured(["ewt-sa-small"]) as (experiment, _):
        [sentence] = experiment.read_training_files()
        assert experiment.read_dev_files() == [sentence]
    assert (sentence.words, sentence.frames[0].tags) == (("Dogs", "bark"), ("B-ARG0", "B-V"))


def test_a_failed_download_or_a_cut_archive_says_what_to_pass(tmp_path, monkeypatch):
    def fail(*_, **__):
        raise ConnectionError

    monkeypatch.setattr(pooch, "retrieve", fail)
    assert "with --ud" in support.refusal("data", "ewt", tmp_path / "ewt")
    cut = archive(tmp_path / "ud.tar.gz", UD)
    cut.write_bytes(cut.read_bytes()[:90])
    assert "no whole archive" in support.refusal("data", "ewt", tmp_path / "ewt", "--ud", cut)
    assert [path.name for path in tmp_path.iterdir()] == ["ud.tar.gz"]


@pytest.mark.parametrize(("train", "dev"), [(1, 3), (3, 1)])
def test_universal_propbank_is_pinned_and_trains_on_the_larger_portuguese_file(
    tmp_path, monkeypatch, train, dev
):
    sentence = "1\tVai\tir\tVERB\t_\t_\t0\troot\tY\tgo.01\t_\n\n"
    sizes = {"train": train, "dev": dev}
    files = {f"UP_Portuguese-Bosque/pt_bosque-up-{s}.conllu": sentence * sizes[s] for s in sizes}
    url = f"https://github.com/UniversalPropositions/UP-1.0/archive/{UP_COMMIT}.tar.gz"
    downloads = {url: archive(tmp_path / "up.tar.gz", files)}
    monkeypatch.setattr(pooch, "retrieve", lambda url, *_, **__: downloads[url])
    support.lisa("data", "up", tmp_path / "up")
    assert [len(read_corpus([tmp_path / f"up/{s}.conll09"])) for s in sizes] == [3, 1]


def test_the_real_sources_give_the_reference_corpus(shared, tmp_path):
    sources = ["--ud", shared / "sources/UD_English-EWT.tar.gz"]
    sources += ["--propbank", shared / "sources/propbank-release.tar.gz"]
    assert support.lisa("data", "ewt", tmp_path / "ewt", *sources).stderr == ""
    for name in ("train.bio", "dev.bio", "test.bio"):
        assert (tmp_path / "ewt" / name).read_bytes() == (shared / "ewt" / name).read_bytes()


def test_words_props_and_trees_are_joined(tmp_path):
    assert "cannot hold trees" in support.lisa("convert", DEV_FILE, tmp_path / "a.props.gz").stderr
    support.lisa("convert", DEV_FILE, tmp_path / "trees", "--to", "conllu")
    (tmp_path / "words").write_text("\n\n".join("\n".join(s.words) for s in support.DEV))
    args = ["convert", tmp_path / "a.props.gz", tmp_path / "a.bio"]
    assert "has no words" in support.refusal(*args)
    done = support.lisa(*args, "--words", tmp_path / "words", "--parse_file", tmp_path / "trees")
    assert (done.stdout.startswith(f"{len(support.DEV)} sentences"), done.stderr) == (True, "")
    expected = [
        replace(s, frames=tuple(replace(f, sense=None) for f in s.frames)) for s in support.DEV
    ]
    assert read_corpus([tmp_path / "a.bio"]) == expected


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_a_fault_leaves_the_earlier_output_in_place(tmp_path, monkeypatch, fault):
    def write(sentence, number):
        if number == 3:
            raise fault
        return "half\n"

    (tmp_path / "a.bio").write_text("good")
    monkeypatch.setitem(writing.WRITERS, "bio", write)
    status = 2 if isinstance(fault, OSError) else 130
    support.lisa("convert", DEV_FILE, tmp_path / "a.bio", status=status)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.bio": "good"}


def test_head_word_roles_are_scored_with_their_senses(tmp_path):
    def write(name, first, second):
        rows = (f"{n} w _ _ X _ _ _ 0 _ r _ _ {cells}\n" for n, cells in ((1, first), (2, second)))
        (tmp_path / name).write_text("".join(rows))
        return tmp_path / name

    # Right: the sense, whatever its lemma, and A1. Missed: A2 and A0. Excess: A3.
    gold = write("gold.conll09", "_ A1|A2", "go.01 A0")
    predicted = write("predicted.conll09", "_ A1", "went.1 A3")
    scores = json.loads(support.lisa("score", gold, predicted, "--json").stdout)
    assert scores["semantic"] == pytest.approx({"precision": 200 / 3, "recall": 50, "f1": 400 / 7})
    assert scores["rolesets"] == {"accuracy": 0}
