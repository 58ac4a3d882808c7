import shutil

import pytest
import support
from serving import served_tags, tags_of

import lisa_tf
from lisa_tf.labeler.evaluation import evaluate

INPUTS = {
    "hub": ("inputs/elmo", {"--elmo": "hub"}),
    "glove-and-cached-elmo": (
        "inputs/glove_elmo",
        {"--elmo": "elmo", "--word_vectors": "vectors.txt", "--cache_dir": "cache"},
    ),
    "flagship-on-roberta": (support.DATA / "tiny_flagship.gin", {"--transformer": "roberta"}),
}


@pytest.mark.parametrize("name", INPUTS)
def test_a_model_trains_resumes_and_exports_without_the_original_weights(
    weights, tmp_path, name, interrupt_at
):
    config, flags = INPUTS[name]
    source, run = shutil.copytree(weights, tmp_path / "source"), tmp_path / "run"
    # The stand-in module has 64 small vectors for all words, so the model must lean on context.
    steps, convolutions = (180, 48) if name == "hub" else (100, 0)
    # The tiny LISA's settings, as far as they apply to this input and this model.
    text = "".join((support.DATA / file).read_text() for file in ("tiny.gin", "no_dropout.gin"))
    lines = [x for x in text.splitlines() if not x.startswith(("include", "Experiment.inputs"))]
    lines += [f"Sizes.convolutions = {convolutions}"]
    lines += [f"Optimization.max_steps = {steps}", f"Selection.every_steps = {steps}"]
    args = ["train", "ewt-lisa-small", config, *support.FILES, "--save_dir", run]
    args += [f"--gin_param_if_used={line}" for line in lines]
    args += [f"{flag}={source / path}" for flag, path in flags.items()]
    args += ["--mixed_precision"] * (name == "glove-and-cached-elmo")
    # One that is stopped at its last step is only left to export, which saves compiling again.
    stop = 50 if name == "glove-and-cached-elmo" else steps
    with interrupt_at(stop):
        support.lisa(*args, status=130)
    shutil.rmtree(source)
    assert ("Resuming from step 50" in support.lisa(*args).stderr) == (stop == 50)

    live = lisa_tf.load(run)
    scores = evaluate(live, support.TRAIN, keep_predicates=False, keep_parse=False)
    assert scores.strict.overall.f1 > 30
    expected = tags_of(live, support.DEV)
    version = shutil.move(run / "export/1", tmp_path / "moved")
    shutil.rmtree(run)
    assert served_tags(version, support.DEV) == expected
