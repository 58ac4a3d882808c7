"""A linker from its gin file to each runtime, on top of a tiny LISA."""

import json
import shutil
from functools import partial
from unittest import mock

import numpy as np
import pytest
import support
from live_server import post, serving
from model_server import serve
from serving import runtime_of

import lisa_tf
from lisa_tf.corpus.coreference import CoreferenceText, GoldMention
from lisa_tf.corpus.coreference.jsonl import write_jsonl
from lisa_tf.errors import ConfigError, ModelError
from lisa_tf.features import linker_inputs
from lisa_tf.features.linker_inputs import LinkerInputs
from lisa_tf.labeler.linkers.light import LightLinker
from lisa_tf.labeler.linkers.live import LiveLinker
from lisa_tf.labeler.linkers.served import to_link_inputs
from lisa_tf.models.linker import Linker
from lisa_tf.storage.finding import BUNDLED_FOLDERS
from lisa_tf.storage.saved import SAVED
from lisa_tf.training.linker import loop
from lisa_tf.training.linker.experiment import LinkerExperiment
from lisa_tf.training.linker.trainer import LinkerTrainer

pytestmark = pytest.mark.xdist_group("linker")

SIZES = [f"Linker.{name} = 12" for name in ("vector_width", "units", "pair_units")]
SETTINGS = [*SIZES, "LinkerExperiment.epochs = 3", "LinkerExperiment.learning_rate = 0.05"]
SETTINGS.append("LinkerExperiment.batch_phrases = 20")


def annotated(sentences):
    """Nouns and pronouns that are spelt alike make a chain. Pronouns are people."""
    text, mentions = "", []
    for word, tag in (pair for s in sentences for pair in zip(s.words, s.pos, strict=True)):
        if tag.startswith(("NN", "PRP")):
            kind = "person" if tag.startswith("PRP") else "object"
            mentions.append(GoldMention(len(text), len(text) + len(word), word.lower(), kind))
        text += word + " "
    return CoreferenceText("sample", text, tuple(mentions))


TEXTS = [annotated(support.TRAIN[start : start + 6]) for start in range(0, 48, 6)]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "train.jsonl"
    write_jsonl(path, TEXTS)
    return path


@pytest.fixture(scope="module")
def run(trained, corpus):
    flags = [f"--gin_param={line}" for line in SETTINGS]
    flags += ["--encoder", trained, "--train_files", corpus, "--dev_files", corpus]
    folder = corpus.parent / "run"
    printed = support.lisa("train", "linker", "--save_dir", folder, *flags).stdout
    assert printed.strip() == str(folder / "export/1")
    return folder


@pytest.fixture(scope="module")
def live(run):
    return lisa_tf.load(run / "export/1" / SAVED)


def entities_of(labeler, texts):
    return [(d.mentions, d.entities, d.quotations) for d in labeler.label_documents(texts)]


def random_window(width, count=9):
    candidates = np.arange(count)[:, None] - 1 - np.arange(linker_inputs.CANDIDATES)
    return LinkerInputs(
        np.random.randint(-127, 128, (count, width), np.int8),
        np.random.randint(
            linker_inputs.ATTRIBUTE_VALUES, size=(count, linker_inputs.ATTRIBUTES), dtype=np.int32
        ),
        np.maximum(candidates, -1).astype(np.int32),
        np.random.randint(0, 256, (*candidates.shape, linker_inputs.PAIR_BYTES), np.uint8),
    )


def test_a_trained_linker_has_learned_its_corpus_and_is_packed(run, corpus, tmp_path):
    support.lisa("pack", run, tmp_path / "packed")
    command = ["evaluate", tmp_path / "packed", "--entities", "--runtime=light", "--json"]
    command += ["--test_files", corpus]
    scores = json.loads(support.lisa(*command).stdout)
    assert scores["counts"]["typed mentions found"] > 100
    assert scores["types.accuracy"] > 90


def test_an_export_behind_a_server_gives_the_live_models_entities(run, live):
    texts = [text.text for text in TEXTS]
    expected = entities_of(live, texts)
    assert any(len(entity.mentions) > 1 for _, entities, _ in expected for entity in entities)
    with runtime_of(run / "export/1") as runtime, serve(runtime, 64) as server:
        assert runtime.unlinked_operations() == []
        assert entities_of(lisa_tf.connect(server.url), texts) == expected
        assert "vectors" not in runtime.signatures["annotated"].outputs
        # One client's nonsense must not fail the others in its batch.
        good = {name: rows.tolist() for name, rows in to_link_inputs(random_window(12)).items()}
        bad = good | {
            "vectors": [["!"] * 9],
            "candidates": [[[10**6] * linker_inputs.CANDIDATES] * 9],
        }
        both = runtime("link", **{name: bad[name] + good[name] for name in good})
        assert both["status"] == ["malformed", "ok"]
        alone = runtime("link", **good)
        np.testing.assert_allclose(both["probabilities"][1], alone["probabilities"][0], atol=1e-5)


def test_the_light_form_agrees_with_keras():
    folder = BUNDLED_FOLDERS["bundled"] / "linker"
    light, keras = LightLinker(folder), LiveLinker(folder)
    states = {"word_states": np.random.normal(size=(2, 5, 1152)).astype(np.float32)}
    vectors = (linker.annotate(lambda _: states, None)["vectors"] for linker in (light, keras))
    np.testing.assert_allclose(*(v.astype(int) for v in vectors), atol=1)
    window = random_window(light.vector_width, 50)
    found, expected = light.link(window), keras.link(window)
    for name in ("probabilities", "types", "feminine"):
        np.testing.assert_allclose(getattr(found, name), getattr(expected, name), atol=1e-4)
    assert (found.antecedents[:, 0] == expected.antecedents[:, 0]).all()


def test_lisa_serve_gives_the_rows_of_the_local_model():
    local, texts = lisa_tf.load("bundled-fast", threads=1), ['"I won," said Ann Lee. She smiled.']
    rows = local.events(texts)
    assert {row["agent_entity"] for row in rows} == {"Ann Lee"}
    with serving(local) as url:
        assert lisa_tf.connect(url).events(texts) == rows
        assert (
            post(f"{url}/events", documents=texts).json()["events"][0]["source_entity"] == "Ann Lee"
        )
        inputs = {name: rows.tolist() for name, rows in to_link_inputs(random_window(3)).items()}
        reply = post(f"{url}/v1/models/lisa:predict", signature_name="link", inputs=inputs)
        assert reply.status == 400


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    corpus = tmp_path / "a.conll"
    corpus.write_text("a 0 0 Ann (1)\na 0 1 saw -\na 0 2 her (1)|(2\na 0 3 cat 2)\n")
    saved, original = [], LinkerTrainer.run_epoch
    monkeypatch.setattr(loop, "save_linker", lambda linker, *_: saved.append(linker))
    small = partial(Linker, vector_width=6, units=6, pair_units=6)
    experiment = LinkerExperiment("bundled-fast", small, [corpus], epochs=2)

    def stopping(self, epoch):
        if epoch == 1:
            raise KeyboardInterrupt
        return original(self, epoch)

    loop.fit_linker(experiment, tmp_path / "whole")
    with mock.patch.object(LinkerTrainer, "run_epoch", stopping), pytest.raises(KeyboardInterrupt):
        loop.fit_linker(experiment, tmp_path / "broken")
    with pytest.raises(ConfigError, match="another configuration"):
        loop.fit_linker(experiment, tmp_path / "broken", "LinkerExperiment.seed = 1")
    loop.fit_linker(experiment, tmp_path / "broken")
    np.testing.assert_equal(*(linker.get_weights() for linker in saved))
    assert not saved[0].link(random_window(6)).types.numpy().any()  # The file had no types.


def test_a_model_without_a_linker_says_so_once(trained, caplog):
    labeler = lisa_tf.load(trained / "export/1" / SAVED)
    rows = labeler.events([TEXTS[0].text] * 2)
    assert rows
    assert not any(row["agent_entity"] or row["agent_type"] for row in rows)
    assert caplog.text.count("no entity linker") == 1


def test_a_linker_of_another_encoder_is_refused(run, tmp_path):
    shutil.copytree(run / "export/1" / SAVED / "linker", tmp_path / "linker")
    (tmp_path / "checksums.json").write_text('{"weights.safetensors": "other"}')
    with pytest.raises(ModelError, match="another model's encoder"):
        LightLinker(tmp_path / "linker")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["linker"], "lisa data coreference"),
        (["linker", "--gin_param", "Optimization.epochs = 2"], "reads Optimization.epochs"),
        (["linker", "--gin_param", "LinkerExperiment.epochs = 0"], "epochs is 0"),
        (["linker", "--gin_param", "Thresholds.pronoun = 7"], "Thresholds.pronoun is 7"),
        (["ewt-lisa-small", "--encoder", "bundled"], "reads --encoder"),
    ],
)
def test_mistakes_are_refused(tmp_path, arguments, message):
    assert message in support.refusal("train", *arguments, "--save_dir", tmp_path / "run")
