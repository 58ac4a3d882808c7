"""What TF Serving reads besides the graph: warm-up requests, and two configuration files."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tensorflow as tf

from lisa_tf.features.linker_inputs import ATTRIBUTES, CANDIDATES
from lisa_tf.files import write_atomically
from lisa_tf.labeler.backends.protocol import MAX_REQUEST_ITEMS

WARMUP = "assets.extra/tf_serving_warmup_requests"

_EXAMPLE = {
    "text": ["Mia fed the cat."],
    "words": [["Mia", "fed", "the", "cat", "."]],
    "lengths": [5],
    "predicates": [[0, 1, 0, 0, 0]],
    "heads": [[2, 0, 4, 2, 2]],
    "relations": [["nsubj", "root", "det", "obj", "punct"]],
    "use_predicates": [True],
    "use_parse": [True],
    # `link` runs on zeros in place of strings that are not of the right size.
    "vectors": [[""] * 5],
    "pairs": [[""] * 5],
    "attributes": [[[0] * ATTRIBUTES] * 5],
    "candidates": [[[-1] * CANDIDATES] * 5],
}
_CONFIGS = {
    "models.config": """\
model_config_list {
  config {
    name: "lisa"
    base_path: "/models/lisa"
    model_platform: "tensorflow"
    # To roll back to version 1, write: specific { versions: 1 }
    model_version_policy { latest { num_versions: 1 } }
  }
}
""",
    "batching.config": f"""\
max_batch_size {{ value: {MAX_REQUEST_ITEMS} }}
batch_timeout_micros {{ value: 2000 }}
max_enqueued_batches {{ value: 100 }}
num_batch_threads {{ value: 4 }}
pad_variable_length_inputs: true
""",
}


def write_warmup(signatures: Mapping[str, Any], version: Path) -> None:
    """Writes one request for each signature, for the server to run before it takes any other."""
    from tensorflow_serving.apis.prediction_log_pb2 import PredictionLog

    with tf.io.TFRecordWriter(str(version / WARMUP)) as writer:
        for name, function in signatures.items():
            log = PredictionLog()
            request = log.predict_log.request
            request.model_spec.signature_name = name
            for spec in function.input_signature:
                tensor = tf.make_tensor_proto(_EXAMPLE[spec.name], spec.dtype)
                request.inputs[spec.name].CopyFrom(tensor)
            writer.write(log.SerializeToString())


def write_configs(export_dir: Path) -> None:
    """Writes the configuration files, unless they exist: the user may have edited them."""
    for name, text in _CONFIGS.items():
        if not (export_dir / name).exists():
            write_atomically(export_dir / name, text)
