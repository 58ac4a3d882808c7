import json
import shutil
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import grpc
import pytest
import support
import tensorflow as tf
from model_server import RefusalError
from tensorflow_serving.apis import prediction_service_pb2_grpc as services
from tensorflow_serving.apis.predict_pb2 import PredictResponse

import lisa_tf

pytestmark = pytest.mark.xdist_group("deployment")

ITEMS = [
    *(" ".join(sentence.words) for sentence in support.DEV),
    *["Hi", "Mia slept"] * 70,
    *("", "What a day!", 'Zoë’s 🐈 didn\'t "sleep".\0', ["a"] * 600, ["a", "45-year-old", ""]),
    {"id": 7, "words": ["Mia", "fed", "Rex"], "predicates": [0, 1], "heads": [2, 0, 2]},
    {"words": ["Mia", "slept"], "heads": [2, 1]},
]


def test_a_server_gives_the_local_results(server, local):
    remote = lisa_tf.connect(server.url + "/versions/1")
    support.assert_same_results(remote.label(ITEMS), local.label(ITEMS))
    assert remote.label(["Mia"], predicates=[[]])[0]["frames"] == []
    assert len(server.requests) < len(ITEMS) / 10
    assert server.paths == {"/v1/models/lisa/versions/1:predict"}


def test_no_request_is_empty_or_too_long_for_the_servers_deadline(server):
    remote = lisa_tf.connect(server.url, retries=0)
    assert [len(remote.label(items)) for items in ([], [""], [[]], [[""]], [" "])] == [
        0,
        1,
        1,
        1,
        1,
    ]
    remote.label([" " * 60_000] * 3)
    assert [len(body["inputs"]["text"]) for body in server.requests[-3:]] == [1, 1, 1]

    def give_up(body):
        raise RefusalError(504, "Deadline exceeded")

    server.before = give_up
    with pytest.raises(lisa_tf.LisaError, match="--rest_api_timeout_in_ms"):
        remote.label(["Hi"])


def test_the_command_gives_the_local_output_without_tensorflow(server, trained):
    args = ["predict", "--input", support.DEV_FILE, "--format", "props", "--parse", "given"]
    code = """if True:
        import sys
        from lisa_tf.cli import main
        main(standalone_mode=False)
        assert "tensorflow" not in sys.modules
    """
    expected = support.lisa(*args, "--model", trained).stdout
    assert support.python(code, *args, "--server", server.url) == expected


def test_requests_are_under_way_together(server):
    labeler, barrier = lisa_tf.connect(server.url, retries=0), threading.Barrier(4, timeout=30)
    server.before = lambda body: barrier.wait()
    assert len(labeler.label([["Hi"]] * 4 * 64)) == 4 * 64


def test_a_busy_server_and_a_lost_connection_are_tried_again(server):
    faults = [RefusalError(503, "The batch scheduling queue is full"), ConnectionError()]

    def before(body):
        if faults:
            raise faults.pop()

    server.before = before
    assert lisa_tf.connect(server.url).label(["Mia slept."])[0]["frames"]


@pytest.mark.parametrize(("status", "tries"), [(503, 2), (400, 1), (500, 1)])
def test_retries_are_bounded_and_the_servers_message_is_passed_on(server, status, tries):
    def refuse(body):
        raise RefusalError(status, "Not now")

    server.before = refuse
    with pytest.raises(lisa_tf.LisaError, match=f"answered {status}: Not now"):
        lisa_tf.connect(server.url, retries=1)
    assert len(server.requests) == tries


def test_a_server_that_does_not_answer_times_out(server):
    done = threading.Event()

    def stall(body):
        done.wait()
        raise ConnectionError

    server.before = stall
    with pytest.raises(lisa_tf.LisaError, match=r"no answer within 0\.1 seconds"):
        lisa_tf.connect(server.url, timeout=0.1, retries=0)
    done.set()


def test_mistakes_in_the_address_have_a_cause_and_a_cure(server):
    def message(url, *more):
        return support.refusal("predict", "Hi", "--server", url, *more)

    assert "Servable not found" in message(server.url + "2")
    assert "Write it like" in message(server.url.removeprefix("http://"))
    assert "Leave out --model" in message(server.url, "--model", "bundled")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(lisa_tf.LisaError, match="--rest_api_port"):
            lisa_tf.connect(f"http://127.0.0.1:{deaf.getsockname()[1]}/v1/models/a", retries=0)


def test_the_documented_client_is_answered(server):
    [code] = [c for c in support.examples("docs/serving.md", "python") if "connect" in c]
    names = {}
    exec(code.replace("http://localhost:8501/v1/models/lisa", server.url), names)
    assert names["labeler"].label(["Mia fed the cat."])[0]["frames"][0]["predicate"] == 1


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_the_documented_curl_is_answered(server):
    blocks = support.examples("docs/serving.md", "sh")
    [command] = [c for c in blocks if c.startswith("curl") and ":8501" in c]
    command = command.replace("http://localhost:8501/v1/models/lisa", server.url)
    command = command.replace("curl", "curl --noproxy '*'")
    [row] = json.loads(subprocess.check_output(command, shell=True))["predictions"]
    assert (row["status"], row["tags"][0][:2]) == ("ok", ["B-ARG0", "B-V"])


@pytest.mark.skipif(
    not shutil.which("tensorflow_model_server"), reason="needs tensorflow_model_server on the path"
)
def test_a_real_server_gives_the_local_results(trained, local, tmp_path):
    export, config = trained / "export", tmp_path / "models.config"
    config.write_text((export / "models.config").read_text().replace("/models/lisa", str(export)))
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(2)]
        port, rest = (one.getsockname()[1] for one in sockets)
    command = [
        *("tensorflow_model_server", f"--port={port}", f"--rest_api_port={rest}"),
        *(f"--model_config_file={config}", "--enable_batching"),
        f"--batching_parameters_file={export / 'batching.config'}",
    ]
    with subprocess.Popen(command) as process:
        try:
            remote = lisa_tf.connect(f"http://127.0.0.1:{rest}/v1/models/lisa", retries=8)
            support.assert_same_results(remote.label(ITEMS), local.label(ITEMS))
        finally:
            process.terminate()


def test_the_documented_grpc_call_is_answered(runtime):
    class Service(services.PredictionServiceServicer):
        def Predict(self, request, context):  # noqa: N802
            assert request.model_spec.name == "lisa"
            text = tf.make_ndarray(request.inputs["text"]).astype(str).tolist()
            outputs = runtime("serving_default", text=text).items()
            return PredictResponse(outputs={k: tf.make_tensor_proto(v) for k, v in outputs})

    server = grpc.server(ThreadPoolExecutor(1))
    services.add_PredictionServiceServicer_to_server(Service(), server)
    port, names = server.add_insecure_port("127.0.0.1:0"), {}
    server.start()
    [code] = [c for c in support.examples("docs/serving.md", "python") if "grpc" in c]
    exec(code.replace("localhost:8500", f"127.0.0.1:{port}"), names)
    server.stop(None)
    assert names["tags"][0, 0, 1] == b"B-V"
