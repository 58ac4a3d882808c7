import itertools

import numpy as np
import pytest
import support
import tensorflow as tf
from google.protobuf import text_format
from serving import runtime_of
from tensorflow_serving.apis.prediction_log_pb2 import PredictionLog
from tensorflow_serving.config.model_server_config_pb2 import ModelServerConfig

from lisa_tf.corpus.trees import find_fault
from lisa_tf.export.saved_model.grouping import in_groups
from lisa_tf.export.saved_model.guards import screen
from lisa_tf.export.saved_model.serving_files import WARMUP, write_configs
from lisa_tf.features.batch import Batch, make_batch
from lisa_tf.labeler import Abilities

pytestmark = pytest.mark.xdist_group("deployment")

GOOD = {
    "words": ["Mia", "fed", "Rex"],
    "lengths": 3,
    "predicates": [0, 1, 0],
    "heads": [2, 0, 2],
    "relations": ["nsubj", "root", "obj"],
    "use_predicates": True,
    "use_parse": True,
}


def merged(*items):
    """Batches items as a server does, padding each with its first element."""

    def column(values):
        if not isinstance(values[0], list):
            return values
        return [row + row[:1] * (max(map(len, values)) - len(row)) for row in values]

    return {name: column([item[name] for item in items]) for name in GOOD}


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"words": ["a"] * 20_000, "lengths": 20_000}, "too_long"),
        ({"words": ["x" * 200] * 126, "lengths": 126}, "too_long"),
        ({"lengths": 2**31 - 1}, "too_long"),
        ({"lengths": -1}, "bad_length"),
        ({"lengths": 4}, "bad_length"),
        ({"words": ["a"] * 9, "lengths": 9}, "bad_length"),
        ({"heads": [2, 1, 0]}, "bad_parse"),
        ({"heads": [2, 0, 2**31 - 1]}, "bad_parse"),
        ({"heads": [-1, 0, 2]}, "bad_parse"),
        ({"heads": [9, 9, 9], "use_parse": False}, "ok"),
        ({"words": ["\udcff", "\0", "x" * 50_000]}, "ok"),
    ],
)
def test_a_faulty_item_fails_alone(runtime, change, status):
    alone = runtime("annotated", **merged(GOOD))
    together = runtime("annotated", **merged(GOOD | change, GOOD))
    assert together["status"] == [status, "ok"]
    assert together["tags"][1][0][:3] == alone["tags"][0][0]
    assert alone["tags"][0][0][:2] == ["B-ARG0", "B-V"]
    assert len(together["words"][0]) <= 500
    if status != "ok":
        assert (together["lengths"][0], together["predicates"][0]) == (0, [-1])


def test_raw_text_that_is_too_long_fails_alone(runtime):
    outputs = runtime("serving_default", text=["a " * 501, "Mia slept.", "x" * 1_000_002, ""])
    assert outputs["status"] == ["too_long", "ok", "too_long", "ok"]
    assert outputs["lengths"] == [0, 3, 0, 0]
    assert outputs["offsets"][:2] == [[[-1, -1]] * 3, [[0, 3], [4, 9], [9, 10]]]


def test_a_request_may_be_empty(runtime):
    assert runtime("tokens", words=[[]], lengths=[0])["tags"] == [[]]
    assert runtime("serving_default", text=[""])["lengths"] == [0]
    assert runtime("serving_default", text=[])["status"] == []


def test_raw_text_is_served_as_the_labeler_labels_it(runtime, local):
    texts = ["Zoë’s cat didn't sleep.", "", "Mia fed the cat."]
    served = runtime("serving_default", text=texts)
    for row, result in enumerate(local.label(texts)):
        size, frames = len(result["words"]), len(result["frames"])
        assert served["offsets"][row][:size] == result["offsets"]
        assert served["heads"][row][size:] == [-1] * (len(served["words"][row]) - size)
        tags = [frame[:size] for frame in served["tags"][row][:frames]]
        assert tags == [frame["tags"] for frame in result["frames"]]


def statuses(heads, use=True, abilities=None):
    heads, flags = tf.constant(heads), tf.fill([len(heads)], use)
    words = tf.fill(heads.shape, "a")
    request = Batch(words, tf.fill([len(heads)], heads.shape[1]), heads, heads, words)
    return screen(request, flags, flags, abilities or Abilities())[1].numpy().astype(str).tolist()


def test_the_graph_accepts_exactly_the_forests():
    cases = list(itertools.product(range(-1, 6), repeat=4))
    assert statuses(cases) == ["bad_parse" if find_fault(heads) else "ok" for heads in cases]
    assert statuses([[*range(500)], [500, *range(1, 500)]]) == ["ok", "bad_parse"]


def test_a_model_says_what_it_must_be_given():
    assert statuses([[0]], False, Abilities(finds_predicates=False)) == ["needs_predicates"]
    assert statuses([[0]], False, Abilities(reads_parse=True)) == ["needs_parse"]


def test_groups_stay_small_and_give_what_one_batch_does():
    def annotate(batch):
        mask = tf.sequence_mask(batch.lengths)
        pairs = tf.where(mask[:, None] & mask[..., None], batch.heads[:, None], -1)
        size = tf.fill(tf.shape(batch.lengths), tf.size(batch.words))
        return {"words": batch.words, "pairs": pairs, "size": size}

    batch = tf.nest.map_structure(tf.constant, make_batch(support.TRAIN))
    found, expected = in_groups(annotate, batch), annotate(batch)
    assert 900 < max(found["size"]) <= 1000 < expected["size"][0]
    for name in ("words", "pairs"):
        np.testing.assert_array_equal(found[name], expected[name])


def test_every_signature_has_a_warm_up_request_that_runs(runtime, trained):
    records = tf.data.TFRecordDataset(str(trained / "export/1" / WARMUP))
    requests = [PredictionLog.FromString(r.numpy()).predict_log.request for r in records]
    assert {request.model_spec.signature_name for request in requests} == set(runtime.signatures)
    for request in requests:
        arrays = {name: tf.make_ndarray(tensor) for name, tensor in request.inputs.items()}
        inputs = {
            k: (a.astype(str) if a.dtype == object else a).tolist() for k, a in arrays.items()
        }
        outputs = runtime(request.model_spec.signature_name, **inputs)
        assert {len(rows) for rows in outputs.values()} == {1}
        assert outputs.get("status", ["ok"]) == ["ok"]


def test_the_model_config_parses_and_a_users_change_is_kept(tmp_path):
    write_configs(tmp_path)
    path = tmp_path / "models.config"
    path.write_text(path.read_text().replace("latest { num_versions", "specific { versions"))
    write_configs(tmp_path)
    [config] = text_format.Parse(path.read_text(), ModelServerConfig()).model_config_list.config
    assert (config.name, config.model_version_policy.specific.versions) == ("lisa", [1])


def test_an_operation_that_a_server_lacks_is_noticed(tmp_path):
    root, spec = tf.Module(), tf.TensorSpec([None])
    root.call = tf.function(lambda x: tf.numpy_function(abs, [x], tf.float32), [spec])
    tf.saved_model.save(root, str(tmp_path))
    with runtime_of(tmp_path) as runtime:
        assert runtime.unlinked_operations() == ["PyFunc"]
