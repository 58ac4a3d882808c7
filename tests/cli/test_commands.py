import json
import os
import re
import subprocess

import pytest
import support
import tiny_models
from support import DEV_FILE

import lisa_tf
from lisa_tf.corpus import read_corpus
from lisa_tf.corpus.folds import deal_into_folds
from lisa_tf.corpus.formats.conllu import format_conllu
from lisa_tf.models import load_model
from lisa_tf.training import benchmark


def scores(*args):
    return [json.loads(line) for line in support.lisa(*args, "--json").stdout.splitlines()]


@pytest.mark.parametrize("supplies", [[], ["--predicates", "gold", "--parse", "given"]])
def test_predict_then_score_gives_the_figures_of_evaluate(trained, tmp_path, supplies):
    model = trained / "export"
    [expected] = scores("evaluate", model, "--test-files", DEV_FILE, *supplies)
    for name, groups in (("bio", expected), ("props", ["srl", "srl_strict", "predicates"])):
        args = ["--model", model, "--input", DEV_FILE, "--format", name, *supplies]
        (tmp_path / f"a.{name}").write_text(support.lisa("predict", *args).stdout)
        assert scores("score", DEV_FILE, tmp_path / f"a.{name}") == [
            {g: expected[g] for g in groups}
        ]


def test_evaluate_prints_a_line_for_each_file_or_one_for_all(trained):
    args = ["evaluate", trained / "export", "--test_files", f"{DEV_FILE},{support.TRAIN_FILE}"]
    [combined] = scores(*args, "--combine_test_files")
    assert combined["srl"]["correct"] == sum(one["srl"]["correct"] for one in scores(*args))


def test_a_repeated_flag_adds_its_files(trained):
    args = ["evaluate", trained / "export", "--test_files"]
    repeated = scores(*args, DEV_FILE, "--test_files", support.TRAIN_FILE)
    assert len(repeated) == 2
    assert repeated == scores(*args, f"{DEV_FILE},{support.TRAIN_FILE}")


def test_a_parse_file_is_injected_like_the_files_own_parse(trained, tmp_path):
    (tmp_path / "trees").write_text("".join(map(format_conllu, support.DEV)))
    args = ["evaluate", trained / "export", "--test_files", DEV_FILE]
    assert scores(*args, "--parse_file", tmp_path / "trees") == scores(*args, "--parse", "given")
    (tmp_path / "trees").write_text("".join(map(format_conllu, support.DEV[1:])))
    assert "trees:1: the sentence" in support.refusal(*args, "--parse_file", tmp_path / "trees")


def test_standard_input_gives_the_results_of_python_line_by_line(trained):
    lines = ["Mia fed the cat .", "", "Zoë slept ."]
    args = ["predict", "--model", trained / "export", "--input", "-", "--format", "jsonl"]
    args += ["--input_format", "lines"]
    printed = support.lisa(*args, stdin="\r\n".join(lines)).stdout
    assert list(map(json.loads, printed.splitlines())) == lisa_tf.load(trained).label(lines)


def test_text_output_shows_roles_and_disarms_terminal_codes(trained):
    printed = support.lisa(
        "predict", "Mia fed the cat .\n\nNo \x1b[2J way", "--model", trained / "export"
    )
    assert re.match(r"Mia fed the cat \.\n  fed\n    ARG0 +\d+%  Mia\n", printed.stdout)
    assert "\\x1b[2J" in printed.stdout


def test_json_requests_are_obeyed_and_a_bad_line_fails_alone(trained):
    lines = ['{"id": 7, "text": "Mia fed the cat.", "predicates": [3]}', "{", '{"words": ["a b"]}']
    args = ["--model", trained / "export", "--input_format", "jsonl", "--format", "jsonl"]
    done = support.lisa("predict", *args, stdin="\n".join(lines))
    first, bad, last = map(json.loads, done.stdout.splitlines())
    assert (first["id"], [frame["predicate"] for frame in first["frames"]]) == (7, [3])
    assert ("not JSON" in bad["error"], last["words"]) == (True, ["a b"])
    assert "-:2: not labelled" in done.stderr


def test_the_originals_launchers_map_its_arguments(trained, tmp_path):
    # This `lisa` prints its arguments. They are then run here, where TensorFlow is already loaded.
    (tmp_path / "lisa").write_text('#!/bin/sh\nprintf "%s\\n" "$@"\n')
    (tmp_path / "lisa").chmod(0o755)

    def launch(script, *args):
        environment = os.environ | {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
        command = [support.ROOT / "bin" / script, *args]
        return subprocess.check_output(command, text=True, env=environment).splitlines()

    [expected] = scores("evaluate", trained, "--test_files", DEV_FILE, "--parse=given")
    args = ["config/conll05-lisa-gold-parse.conf", "--save_dir", trained, "--test_files", DEV_FILE]
    for script, model in (("evaluate.sh", trained), ("evaluate-exported.sh", trained / "export")):
        mapped = launch(script, *args, "--json")
        done = support.lisa(*mapped)
        assert (mapped[1], json.loads(done.stdout), done.stderr) == (str(model), expected, "")
    mapped = launch("train.sh", "config/conll05-sa.conf", f"--save_dir={trained}", *support.FILES)
    direct = support.refusal("train", "conll05-sa", f"--save_dir={trained}", *support.FILES)
    assert support.refusal(*mapped) == direct
    assert "this command has" in direct


def test_the_benchmark_relates_speed_to_the_matmul_rate(monkeypatch):
    monkeypatch.setattr("timeit.repeat", lambda *_, **__: [4.0, 2.0])
    monkeypatch.setattr(benchmark, "_MATMUL", benchmark._MATMUL.replace("repeat=30", "repeat=1"))
    [figures] = scores("benchmark", support.DATA / "tiny.gin", *support.FILES)
    trained = figures["train_tokens_per_second"] * figures["train_seconds"]
    assert trained == pytest.approx(sum(map(len, support.TRAIN)))
    labelled = [figures[f"{name}_tokens_per_second"] for name in ("first_label", "label")]
    assert labelled == [sum(map(len, support.DEV)) / seconds for seconds in (4, 2)]
    assert figures["encoder_weights"] == 4 * 32 * 32 + (1 + 3 + 1) * 32 * 32 + 4 * 32
    for name, factor in (("train", 6), ("first_label", 2), ("label", 2)):
        work = factor * figures["encoder_weights"] * figures[f"{name}_tokens_per_second"]
        assert figures[f"{name}_efficiency"] == pytest.approx(work / figures["matmul_gflops"] / 1e7)


TINY_PARSER = ["ewt-parser-small", "--gin_param", "Parser.depth = 1"]


def test_jackknifing_parses_each_fold_with_a_model_that_never_saw_it(tmp_path, eagerly):
    args = ["jackknife", *TINY_PARSER, "--train_files", DEV_FILE, "--save_dir", tmp_path]
    args += [
        "--dev_files",
        DEV_FILE,
        "--folds",
        2,
        "--gin_param",
        "Optimization.max_steps = 1",
        "--gin_param",
        "words.min_count = 1",
    ]
    parsed = read_corpus([support.lisa(*args).stdout.strip()])
    assert [(s.words, s.frames) for s in parsed] == [(s.words, s.frames) for s in support.DEV]
    folds = deal_into_folds(support.DEV, 2)
    for fold in range(2):
        model = load_model(tmp_path / f"fold-{fold}")
        seen = {w.lower() for s, f in zip(parsed, folds, strict=True) if f != fold for w in s.words}
        assert set(model.embedder.parts[0].learned_words.entries) == seen
        held_out = [s for s, f in zip(parsed, folds, strict=True) if f == fold]
        answers = tiny_models.labeler_of(model).annotate(support.requests(held_out))
        assert [(s.pos, s.heads) for s in answers] == [(s.pos, s.heads) for s in held_out]
    dev = read_corpus([tmp_path / "jackknifed-dev.bio"])
    assert [s.frames for s in dev] == [s.frames for s in support.DEV]
    assert all(a.heads == b.heads for a, b, f in zip(dev, parsed, folds, strict=True) if f == 0)
    assert "Training" not in support.lisa(*args).stderr


def test_ensemble_members_share_labels_that_their_own_folds_lack(
    tmp_path, eagerly, export_without_graph
):
    data, run = tmp_path / "data.bio", tmp_path / "run"
    data.write_text(DEV_FILE.read_text().replace("B-ARGM-MOD", "B-RARE", 1))
    args = ["ensemble", support.DATA / "tiny.gin", "--train_files", data, "--save_dir", run]
    printed = support.lisa(*args, "--members", 2, "--gin_param=Optimization.max_steps = 1").stdout
    assert printed == f"{run}/export/1\n"
    assert ["B-RARE" in member.labels.tags for member in load_model(run).members] == [True, True]
