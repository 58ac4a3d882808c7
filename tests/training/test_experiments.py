import numpy as np
import pytest
import support
import tensorflow as tf

from lisa_tf.cli.hparams import translate_hparams
from lisa_tf.storage.shipped_configs import shipped_configs
from lisa_tf.training.config.effect import settings_of
from lisa_tf.training.config.experiment import configured
from lisa_tf.training.feeding import distribute
from lisa_tf.training.step import Trainer

EXPERIMENTS = [name for name in shipped_configs() if "/" not in name and name != "linker"]


def settings_in(name):
    with configured([name]) as (_, config):
        return settings_of(config)


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_every_shipped_experiment_takes_a_step(name, weights, eagerly):
    sources = {"words.vectors": "vectors.txt", "elmo.source": "elmo", "transformer.source": "bert"}
    lines = support.TOY_SIZES + [f"{key} = '{weights / path}'" for key, path in sources.items()]
    lines += ["transformer.layers = None", "transformer.hidden_units = None"]
    lines.append(f"frame_lexicon.folder = '{support.FRAMES}'")
    settings = settings_in(name)
    lines.append(f"Sizes.convolutions = {min(settings.get('Sizes.convolutions', 0), 4)}")
    # Layers above the last that is wired to anything only repeat the one below.
    wired = [settings.get(f"Wiring.{task}_layer") or 0 for task in ("pos", "parse")]
    for kind in ("parse", "pos", "relation"):
        wired += [layer for layer, _ in settings.get(f"Wiring.{kind}_heads", ())]
    lines += [f"Sizes.layers = {max(wired) + 1}", "Parser.depth = 1"]
    with configured([name], if_used=lines) as (experiment, _):
        model = experiment.make_model(support.TRAIN, support.TRAIN)
    before, strategy = model.get_weights(), tf.distribute.get_strategy()
    trainer = Trainer(model, experiment.optimization, strategy)
    measures = trainer.step(distribute([[sorted(support.TRAIN, key=len)[:2]]], strategy), 1, 1, 1.0)
    assert 0 < measures["loss"] < np.inf
    after = model.get_weights()
    assert all(np.isfinite(weight).all() for weight in after)
    assert any((old != new).any() for old, new in zip(before, after, strict=True))


def test_the_originals_hparams_reach_the_model_and_the_optimizer(caplog):
    hparams = "batch_size=32,use_nesterov=false,attn_dropout=0.75,warmup_steps=9,average_norms=True"
    with configured(["conll05-lisa"], translate_hparams(hparams)) as (experiment, config):
        assert "Dropouts.attention = 0.25" in config
    assert (experiment.batching.sentences, experiment.batching.tokens) == (32, None)
    assert experiment.batching.accumulate == 1
    assert experiment.optimization.optimizer.nesterov is False
    assert experiment.optimization.schedule.warmup_steps == 9
    assert "Ignoring average_norms" in caplog.text


@pytest.mark.parametrize("name", ["ewt-lisa-small", "conll05-tpf", "conll05-parser"])
def test_every_family_accepts_all_of_the_originals_hparams(name):
    shares = "learning_rate decay_rate beta1 beta2 epsilon label_smoothing moving_average_decay"
    shares += "".join(
        f" {n}_dropout" for n in ("input", "bilinear", "mlp", "attn", "ff", "prepost")
    )
    counts = "decay_steps warmup_steps batch_size num_train_epochs eval_every_steps random_seed"
    counts += " gradient_clip_norm shuffle_buffer_multiplier eval_throttle_secs"
    hparams = ",".join([f"{n}=0.5" for n in shares.split()] + [f"{n}=3" for n in counts.split()])
    assert len(translate_hparams(hparams)) == 22
    with configured([name], translate_hparams(hparams)) as (experiment, _):
        settings = experiment.optimization
    assert (settings.learning_rate, settings.average_decay) == (0.5, 0.5)
    assert (settings.epochs, settings.clip_norm, experiment.seed) == (3, 3, 3)
    assert (experiment.batching.sentences, experiment.selection.every_steps) == (3, 3)
    assert experiment.optimization.optimizer.epsilon == 0.5


def test_gin_params_win_over_flags_and_a_file_may_come_from_windows(tmp_path):
    (tmp_path / "a.gin").write_bytes("SEED = 5\r\nExperiment.seed = %SEED\r\n".encode("utf-8-sig"))
    configs = ["ewt-lisa-small", str(tmp_path / "a.gin")]
    with configured(
        configs, translate_hparams("num_train_epochs=2"), ["Optimization.epochs = 3"]
    ) as (run, _):
        assert (run.seed, run.optimization.epochs) == (5, 3)
