import re

import pytest
import support
from support import DEV_FILE, FILES


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["ewt-lisa-smal", *FILES], "Did you mean ewt-lisa-small"),
        (["ewt-lisa-small"], "lisa data ewt DIR`, or pass --train_files"),
        (["conll05-lisa"], "Pass --train_files"),
        (["inputs/elmo", *FILES], "has no model"),
        (["ewt-lisa-small", "--train_files", "absent.bio"], "absent.bio: there is no such file"),
        (["ewt-lisa-small", "--train_files", __file__], r"test_mistakes.py:1: found 2 column"),
        (["ewt-lisa-small", *FILES, "--hparams", "beta_1=0.9"], "Did you mean beta1"),
        (["ewt-lisa-small", *FILES, "--hparams", "mlp_dropout=0"], "share that is kept"),
        (["ewt-lisa-small", *FILES, "--hparams", "num_train_epochs=0"], "epochs is 0"),
        (["ewt-lisa-small", *FILES, "--word_vectors", "absent.txt"], "absent.txt: cannot read"),
        (["ewt-lisa-small", *FILES, "--elmo", "folder"], "nothing in this experiment reads --elmo"),
        (["ewt-lisa-small", *FILES, "--best_eval_key", "parse.lass"], "Did you mean parse.las"),
        (["ewt-sa-small", *FILES, "--best_eval_key", "parse.las"], "cannot be measured"),
        (["ewt-tpf-small", *FILES, "--best_eval_key", "parse.las"], "cannot be measured"),
        (["ewt-lisa-small", *FILES, "--gin_param", "Sizes.layers = 1"], "parse_layer is 1"),
        (["ewt-lisa-small", *FILES, "--gin_param", "Dropouts.mlp = 2"], "dropout rate must be"),
        (["ewt-lisa-small", *FILES, "--gin_param", "Columns.head = None"], "train ewt-sa-small"),
        (["ewt-tpf-small", *FILES, "--gin_param", "Columns.head = None"], "bio:1: .* has no parse"),
        (["ewt-lisa-small", *FILES, "--num_gpus", 99], "TensorFlow sees"),
        (["ewt-lisa-small", *FILES, "--task_configs", "a.json"], "from-the-original.md"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mistake_in_training_has_a_cause_and_a_cure(tmp_path, args, message):
    printed = support.refusal("train", *args, "--save_dir", tmp_path / "run")
    assert re.search(message, printed)
    assert len(printed.splitlines()) == 2


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Sizes.layer = 2", "Sizes has no setting layer.\nDid you mean layers"),
        ("Lisa.size = 2", "Lisa has no setting size.\nDid you mean sizes"),
        ("Size.layers = 2", "there is no Size to configure.\nDid you mean Sizes"),
        ("Experiment.model = @Lissa", "there is no Lissa to configure.\nDid you mean Lisa"),
        ("LAYERS = 2", "nothing in this experiment reads the macro LAYERS"),
        ("Experiment.seed = %SEED", "the macro SEED is never set"),
        ("Wiring.parser = biaffine", ".* is not gin"),
        ("include 'absent.gin'", ".*absent.gin"),
    ],
)
def test_a_mistake_in_gin_is_named_with_its_line(tmp_path, line, message):
    (tmp_path / "mine.gin").write_text(f"# Mine.\n{line}\n")
    args = ["ewt-lisa-small", tmp_path / "mine.gin", *FILES, "--save_dir", tmp_path / "run"]
    assert re.match(rf".*mine\.gin:2: {message}", support.refusal("train", *args))


def test_a_missing_model_or_annotation_is_explained(trained, tmp_path):
    assert "holds no model" in support.refusal("evaluate", tmp_path, "--test_files", DEV_FILE)
    assert "no such folder" in support.refusal("predict", "a", "--model", tmp_path / "absent")
    args = ["predict", "a", "--model", trained]
    assert "has no parse" in support.refusal(*args, "--parse", "given")
    assert "no predicates" in support.refusal(*args, "--predicates", "gold")
