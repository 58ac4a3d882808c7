"""A fine-tuned model's card names its base model, and carries its licence."""

import shutil

import pytest
import support
import yaml

from lisa_tf.models import save_model
from lisa_tf.storage.finding import BUNDLED_FOLDERS
from lisa_tf.storage.provenance import describe_base
from lisa_tf.storage.runs import Run
from lisa_tf.training import Experiment
from lisa_tf.views.html import template


def card_of(base_models):
    text = template("card.md").render(size=1, base_models=base_models)
    return yaml.safe_load(text.split("---")[1]), text


def test_the_base_and_its_own_base_are_named_with_their_licences(trained, tmp_path):
    base = shutil.copytree(Run(trained).best_model(), tmp_path / "theirs")
    (base / "README.md").write_text("---\nlicense: cc-by-nc-4.0\n---\nlicense: other\n")
    first = Experiment(init_from=str(base)).make_model(support.DEV, support.DEV)
    save_model(first, tmp_path / "mine")
    second = Experiment(init_from=str(tmp_path / "mine")).make_model(support.DEV, support.DEV)
    metadata, text = card_of(second.base_models)
    assert metadata["license"] == "cc-by-nc-4.0"
    assert "`mine`, whose licence is not recorded" in text
    assert "`theirs`, under cc-by-nc-4.0" in text
    assert str(tmp_path) not in text


def test_bundled_models_runs_and_hub_models_go_by_their_names(trained, tmp_path):
    bundled = describe_base(BUNDLED_FOLDERS["bundled-fast"])
    assert bundled == {"name": "bundled-fast", "license": "cc-by-sa-4.0"}
    for folder in (Run(trained).best_model(), trained / "export/1/assets.extra/lisa_tf"):
        assert describe_base(folder)["name"] == "trained"
    metadata, _ = card_of([describe_base(tmp_path / "models--ann--srl/snapshots/abc")])
    assert metadata["base_model"] == ["ann/srl"]


@pytest.mark.parametrize(("licenses", "stated"), [([], None), (["mit", "cc-by-sa-4.0"], "other")])
def test_a_card_states_no_single_licence_unless_there_is_one(licenses, stated):
    metadata, _ = card_of([{"name": "a", "license": name} for name in licenses])
    assert metadata.get("license") == stated
