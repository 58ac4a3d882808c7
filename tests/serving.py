"""Calls an export through TensorFlow's session loader, in a process that never imports lisa_tf."""

import json

import support

_CLIENT = """if True:
    import json, sys
    import tensorflow as tf, tensorflow_text
    sentences = json.load(sys.stdin)
    width = max(map(len, sentences))
    with tf.compat.v1.Session(graph=tf.Graph()) as session:
        graph = tf.compat.v1.saved_model.load(session, ["serve"], sys.argv[1])
        tokens = graph.signature_def["tokens"]
        tags = session.run(tokens.outputs["tags"].name, {
            tokens.inputs["words"].name: [s + [""] * (width - len(s)) for s in sentences],
            tokens.inputs["lengths"].name: [len(s) for s in sentences],
        })
    assert "lisa_tf" not in sys.modules
    print(json.dumps([[[t.decode() for t in f if t] for f in frames if f[0]] for frames in tags]))
"""


def served_tags(version, sentences):
    return json.loads(
        support.python(_CLIENT, version, input=json.dumps([s.words for s in sentences]))
    )


def tags_of(labeler, sentences):
    results = labeler.label([sentence.words for sentence in sentences])
    return [[frame["tags"] for frame in result["frames"]] for result in results]
