"""Calls an export through TensorFlow's C++ loader, in a process of its own."""

import json
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import tensorflow as tf
from tensorflow.core.protobuf.saved_model_pb2 import SavedModel


class Runtime:
    def __init__(self, version, process):
        [graph] = SavedModel.FromString(Path(version, "saved_model.pb").read_bytes()).meta_graphs
        self.signatures = {k: v for k, v in graph.signature_def.items() if not k.startswith("_")}
        self.graph, self.process, self.lock = graph.graph_def, process, threading.Lock()

    def __call__(self, signature, **inputs):
        ends = self.signatures[signature]
        feeds = {end.name: (end.dtype, inputs[name]) for name, end in ends.inputs.items()}
        values = self.ask(feeds=feeds, fetches=[end.name for end in ends.outputs.values()])
        return dict(zip(ends.outputs, values, strict=True))

    def unlinked_operations(self):
        """Returns those of the graph for which a server has no kernel."""
        functions = self.graph.library.function
        nodes = [*self.graph.node, *(node for function in functions for node in function.node_def)]
        names = {node.op for node in nodes} - {function.signature.name for function in functions}
        return self.ask(operations=sorted(names))

    def ask(self, **request):
        with self.lock:
            print(json.dumps(request), file=self.process.stdin, flush=True)
            reply = json.loads(self.process.stdout.readline())
        if "error" in reply:
            raise RuntimeError(reply["error"])
        return reply["result"]


@contextmanager
def runtime_of(version):
    script, site = Path(__file__).with_name("cpp_runtime.py"), Path(tf.__file__).parent.parent
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, script, site, version], **pipes) as process:
        yield Runtime(version, process)


def served_tags(version, sentences):
    """Returns the tags of an export, which must use only what a server links."""
    width = max(map(len, sentences))
    words = [[*s.words, *[""] * (width - len(s))] for s in sentences]
    with runtime_of(version) as runtime:
        assert runtime.unlinked_operations() == []
        tags = runtime("tokens", words=words, lengths=list(map(len, sentences)))["tags"]
    return [[[tag for tag in frame if tag] for frame in frames if frame[0]] for frames in tags]


def tags_of(labeler, sentences):
    results = labeler.label([sentence.words for sentence in sentences])
    return [[frame["tags"] for frame in result["frames"]] for result in results]
