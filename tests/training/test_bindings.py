"""A binding takes effect or is refused, and config.gin records only what took effect."""

import re

import gin
import pytest
import support

from lisa_tf import models
from lisa_tf.cli.hparams import translate_hparams
from lisa_tf.errors import ConfigError
from lisa_tf.storage.shipped_configs import shipped_configs
from lisa_tf.training.config.effect import settings_of
from lisa_tf.training.config.experiment import configured

TINY = support.DATA / "tiny.gin"
FINE_TUNE = {"--init_from": {"Experiment.init_from": "bundled"}}


@gin.register
class PassesOn(models.Lisa):
    def __init__(self, *args, extra=0, **kwargs):
        super().__init__(*args, **kwargs)
        self.extra = extra


@gin.register
class Unchanged(models.BiLstm):
    pass


@gin.register
class TakesNothing(models.Lisa):
    def __init__(self, labels, embedder):
        super().__init__(labels, embedder)


def resolve(*configs, flags=None, lines=(), **options):
    with configured(configs, flags, lines, **options) as resolved:
        return resolved


def make_model(*configs, lines):
    with configured(configs, gin_params=lines) as (experiment, config):
        return experiment.make_model(support.DEV, support.DEV), config


@pytest.mark.parametrize(
    ("experiment", "line", "cure"),
    [
        ("ewt-bilstm-small", "Sizes.layers = 9", "Nothing in it refers to @Sizes.* BiLstm"),
        ("ewt-bilstm-small", "Parser.depth = 9", "Did you mean BiLstm.depth"),
        ("ewt-bilstm-small", "Lisa.sizes = @Sizes()", "@Lisa"),
        ("ewt-lisa-small", "Adadelta.rho = 0.5", "@Adadelta"),
        ("ewt-lisa-small", "transformer.layers = 2", "@transformer"),
        ("ewt-lisa-small", "typo/Sizes.layers = 2", "Did you mean Sizes.layers"),
        ("ewt-bundled", "Source.weight = 2", "examples/Source.weight takes its place"),
        ("ewt-bundled", "examples/frame_examples.folder = 'a'", "the scope examples"),
        ("ewt-lisa-small", "Optimization.pretrained_learning_rate = 0.1", "fine_tune = True"),
        ("ewt-lisa-small", "LossWeights.rolesets = 2", "Sizes.roleset above 0"),
        ("ewt-sa-small", "Sizes.arc = 9", "Wiring.parse_layer"),
        ("conll05-lisa", "words.units = 9", "decides their width"),
        ("conll05-lisa", "Selection.patience = 3", "--dev_files"),
        ("ewt-flagship", "Decoding.own_roles = True", "lexicon"),
    ],
)
def test_a_binding_that_nothing_reads_is_refused_wherever_the_user_wrote_it(
    tmp_path, experiment, line, cure
):
    (tmp_path / "inner.gin").write_text(f"# Mine.\n\n{line}\n")
    (tmp_path / "outer.gin").write_text(f"include '{tmp_path}/inner.gin'\n")
    message = f"nothing in this experiment reads {line.split()[0]}.\n.*{cure}"
    with pytest.raises(ConfigError, match=f"inner.gin:3: {message}"):
        resolve(experiment, tmp_path / "outer.gin")
    with pytest.raises(ConfigError, match=f"--gin_param: {message}"):
        resolve(experiment, lines=[line])
    assert resolve(experiment, if_used=[line])[1] == resolve(experiment)[1]


def test_all_unread_bindings_are_named_and_a_macro_that_only_they_use():
    with pytest.raises(ConfigError, match=r"Sizes.heads, nor Sizes.layers, nor the macro N\."):
        resolve("ewt-bilstm-small", lines=["N = 3", "Sizes.layers = %N", "Sizes.heads = 2"])


def test_scopes_and_macros_are_followed_as_gin_follows_them():
    lines = ["OPT = @Adam()", "OPT/Adam.beta1 = 0.5", "Optimization.optimizer = %OPT"]
    lines += ["Experiment.batching = @a/b/Batching()", "a/Batching.sentences = 7"]
    experiment, config = resolve("ewt-lisa-small", lines=lines)
    assert (experiment.optimization.optimizer.beta1, experiment.batching.sentences) == (0.5, 7)
    settings = settings_of(config)
    assert (settings["OPT/Adam.beta1"], settings["a/b/Batching.sentences"]) == (0.5, 7)


def test_dynamic_registration_is_understood(tmp_path):
    (tmp_path / "a.gin").write_text(
        "from __gin__ import dynamic_registration\nfrom lisa_tf.models import lisa_settings\n"
        "lisa_settings.Sizes.layers = 9\n"
    )
    _, config = resolve("ewt-lisa-small", tmp_path / "a.gin")
    assert settings_of(config)["Sizes.layers"] == 9
    with pytest.raises(ConfigError, match=r"a\.gin:3: .* reads Sizes\.layers"):
        resolve("ewt-bilstm-small", tmp_path / "a.gin")


@pytest.mark.parametrize("name", [name for name in shipped_configs() if "/" not in name])
def test_the_recorded_config_gives_itself_back(name, tmp_path):
    _, config = resolve(name)
    (tmp_path / "mine.gin").write_text(config)
    assert resolve(tmp_path / "mine.gin")[1] == config


def test_the_recorded_config_is_what_gin_gave_out_in_making_the_model():
    lines = ["Experiment.model = @BiLstm", "BiLstm.units = 4", "BiLstm.depth = 1"]
    with configured(["ewt-lisa-small"], gin_params=lines) as (experiment, config):
        experiment.make_model(support.DEV, support.DEV)
        bound, given_out = (
            set(re.findall(r"(?m)^([\w./]+) =", text))
            for text in (gin.config_str(), gin.operative_config_str())
        )
    assert "Sizes.layers" in bound
    assert set(re.findall(r"(?m)^([\w./]+) =", config)) == bound & given_out


def test_a_shipped_file_that_overrides_the_users_setting_says_so(tmp_path, caplog):
    (tmp_path / "a.gin").write_text("Sizes.layers = 9\n")
    resolve(tmp_path / "a.gin", "ewt-lisa-small")
    assert "a.gin:1: Sizes.layers is overridden by lisa_small.gin" in caplog.text


def test_a_subclass_gets_the_settings_of_its_base_class():
    model, config = make_model(TINY, lines=["Experiment.model = @PassesOn", "PassesOn.extra = 1"])
    assert (type(model), model.sizes.head_size, model.wiring.parse_layer) == (PassesOn, 16, -1)
    assert "Sizes.head_size = 16" in config
    lines = ["Experiment.model = @Unchanged", "Unchanged.units = 4"]
    flags = translate_hparams("input_dropout=0.5")
    with configured(["ewt-bilstm-small"], flags, lines) as (experiment, _):
        model = experiment.make_model(support.DEV, support.DEV)
    assert (model.units, model.indicator, model.input_dropout) == (4, 32, 0.5)
    with pytest.raises(ConfigError, match=r"Unchanged\.units takes its place"):
        resolve("ewt-bilstm-small", lines=[*lines, "BiLstm.units = 8"])


def test_those_settings_are_saved_with_the_subclass():
    model, _ = make_model(TINY, lines=["Experiment.model = @PassesOn"])
    assert PassesOn.from_config(model.get_config()).sizes == model.sizes


def test_a_subclass_that_cannot_take_them_is_refused():
    with pytest.raises(ConfigError, match=r"Lisa.sizes.*\nTakesNothing inherits .*\*\*kwargs"):
        resolve("ewt-lisa-small", lines=["Experiment.model = @TakesNothing"])


def test_a_file_that_changes_one_setting_keeps_the_fine_tuning_recipe(tmp_path):
    (tmp_path / "three.gin").write_text("Optimization.epochs = 3\n")
    recipe = settings_of(resolve("runs/fine_tune", flags=FINE_TUNE)[1])
    experiment, config = resolve(tmp_path / "three.gin", flags=FINE_TUNE)
    assert experiment.optimization.epochs == 3
    assert settings_of(config) == {**recipe, "Optimization.epochs": 3}
    assert resolve(tmp_path / "three.gin", lines=["Experiment.init_from = 'bundled'"])[1] == config


def test_fine_tuning_takes_a_whole_recipe_as_it_is_and_refuses_a_design():
    experiment, config = resolve("conll05-bilstm", flags=FINE_TUNE)
    assert experiment.optimization == resolve("conll05-bilstm")[0].optimization
    assert "BiLstm" not in config
    with pytest.raises(ConfigError, match=r"reads Dropouts.mlp.\n.*--warm_start"):
        resolve("ewt-lisa-small", flags=FINE_TUNE, lines=["Dropouts.mlp = 0.5"])


def test_what_a_run_was_started_with_is_not_refused_when_it_resumes(tmp_path, caplog):
    """Earlier releases accepted unread bindings, and recorded them in config.gin."""
    (tmp_path / "three.gin").write_text("Optimization.epochs = 3\n")
    started = "Experiment.init_from = 'bundled'\nOptimization.epochs = 3\n"
    (tmp_path / "run/checkpoints/step-1").mkdir(parents=True)
    (tmp_path / "run/config.gin").write_text(started)
    options = {"flags": FINE_TUNE, "save_dir": tmp_path / "run"}
    assert settings_of(resolve(tmp_path / "three.gin", **options)[1]) == settings_of(started)
    assert "Ignoring Optimization.epochs" in caplog.text
    with pytest.raises(ConfigError, match=r"reads Optimization\.epochs"):
        resolve(tmp_path / "three.gin", lines=["Optimization.epochs = 4"], **options)
