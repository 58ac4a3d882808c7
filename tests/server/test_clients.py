"""Clients that stall, leave, ask for too much, or call the server by another name."""

import http.client
import json
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack

import pytest
import urllib3
from live_server import post, serving, wait_until

from lisa_tf.errors import ModelError
from lisa_tf.server.limits import MAX_BYTES, MAX_UPLOAD_BYTES
from lisa_tf.server.running import hosts_to_answer

pytestmark = pytest.mark.xdist_group("server")


def large(name):
    """Returns a body that takes many batches. Each of its sentences has the word `name`."""
    return json.dumps({"items": [[name, *["word"] * 99]] * 24}).encode()


def small(name):
    return json.dumps({"items": [[name, "slept"]]}).encode()


@pytest.fixture
def connect():
    """Returns a function that opens a connection, and sends a request or only its beginning."""

    def connect(url, body=None, size=None, route="/label", kind="application/json"):
        address = "127.0.0.1", urllib3.util.parse_url(url).port
        connection = stack.enter_context(socket.create_connection(address, 60))
        if body is not None:
            fields = (
                f"Host: localhost\r\nContent-Type: {kind}\r\nContent-Length: {size or len(body)}"
            )
            connection.sendall(f"POST {route} HTTP/1.1\r\n{fields}\r\n\r\n".encode() + body)
        return connection

    with ExitStack() as stack:
        yield connect


@pytest.fixture(scope="module")
def impatient(labeler):
    with serving(labeler, client_timeout=0.6) as url:
        yield url


def reply_to(connection):
    reply = http.client.HTTPResponse(connection)
    reply.begin()
    return reply.status, json.load(reply)


def settle(url):
    """Returns once the server has answered a request that goes through its threads, but needs no
    batch. By then it has had time to see whatever was sent before."""
    for _ in range(3):
        assert post(f"{url}/label", items=[]).json() == {"results": []}
        time.sleep(0.03)


def test_stalled_uploads_keep_nobody_out(url, connect):
    for _ in range(5):
        connect(url, b" " * (MAX_BYTES - 1), MAX_BYTES)
    settle(url)
    assert reply_to(connect(url, small("Mia").ljust(MAX_BYTES)))[0] == 200


def test_clients_that_stall_are_dropped(impatient, connect):
    in_the_body = [connect(impatient, b"{", MAX_BYTES) for _ in range(4)]
    silent, in_the_head = connect(impatient), connect(impatient)
    in_the_head.sendall(b"POST /label HTTP/1.1\r\nHost: local")
    assert [reply_to(connection)[0] for connection in in_the_body] == [408] * 4
    assert {connection.recv(9) for connection in (*in_the_body, silent, in_the_head)} == {b""}


def test_a_byte_now_and_then_does_not_keep_a_connection(impatient, connect):
    connection = connect(impatient, b"{", MAX_BYTES)
    with pytest.raises(ConnectionError):
        wait_until(lambda: connection.sendall(b" "))


def test_a_client_that_does_not_read_its_reply_is_dropped(impatient, connect):
    connection = connect(impatient)
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
    connection.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n" * 200)  # Some 15 MB of replies.
    with pytest.raises(ConnectionError):
        wait_until(lambda: connection.sendall(b"\r\n"))


def test_a_client_that_waits_for_slow_work_is_not_dropped(impatient, connect, gate):
    with gate.closed():
        patient = connect(impatient, small("Mia"))
        assert reply_to(connect(impatient, b"{", 9))[0] == 408
    assert reply_to(patient)[0] == 200


@pytest.mark.parametrize("route", ["/label", "/page/events"])
def test_the_work_of_clients_that_leave_is_cancelled(url, connect, gate, route):
    body, kind = large("Gone"), "application/json"
    if route != "/label":
        body, kind = b"Mia fed the cat and then went home. " * 300, "application/octet-stream"
    with gate.closed():
        leavers = [connect(url, body, route=route, kind=kind) for _ in range(2)]
        wait_until(lambda: gate.batches)
        for connection in leavers:
            connection.close()
        settle(url)
    for _ in range(2):  # Work that went on would get a turn between these.
        assert reply_to(connect(url, small("Jo")))[0] == 200
    assert ["Jo" in words for words in gate.batches] == [False, True, True]


def test_long_texts_whose_clients_leave_are_not_all_split(url, connect, labeler, monkeypatch):
    def split(documents):
        started.append(True)
        assert released.wait(60)
        yield from ()

    started, released = [], threading.Event()
    monkeypatch.setattr(labeler, "split", split)
    body = json.dumps({"documents": ["Mia slept. " * 80_000]}).encode()
    leavers = [connect(url, body, route="/events") for _ in range(3)]
    wait_until(lambda: started)
    settle(url)
    for connection in leavers:
        connection.close()
    settle(url)
    released.set()
    assert reply_to(connect(url, body, route="/events"))[0] == 200
    assert len(started) == 2


def test_a_small_request_goes_before_the_next_batch_of_large_ones(url, connect, gate):
    batches = gate.batches
    with gate.closed() as step:
        clients = [connect(url, large("Ann"))]
        wait_until(lambda: batches)
        clients += [
            connect(url, large("Bob")),
            connect(url, small("Cy")),
            connect(url, small("Di")),
        ]
        settle(url)
        for _ in range(3):
            step()
        for connection in clients:
            connection.close()
        order = [sorted(words & {"Ann", "Bob", "Cy", "Di"}) for words in batches]
        settle(url)
    assert order == [["Ann"], ["Cy", "Di"], ["Ann"], ["Bob"]]


def test_one_requests_failure_does_not_reach_those_labelled_with_it(
    url, connect, gate, monkeypatch
):
    def fussy(batch, *args, **options):
        if "Bad" in gate.batches[-1]:
            raise ModelError("this one fails")
        return annotate(batch, *args, **options)

    annotate = gate.run
    monkeypatch.setattr(gate, "run", fussy)
    with gate.closed():
        clients = [connect(url, small("Ann"))]
        wait_until(lambda: gate.batches)
        clients += [connect(url, small("Bad")), connect(url, small("Cy"))]
        settle(url)
    assert [reply_to(connection)[0] for connection in clients] == [200, 400, 200]


def test_past_its_limits_it_refuses_without_waiting_for_the_body(url, connect, gate):
    assert reply_to(connect(url, b"", MAX_BYTES + 1))[0] == 413
    assert reply_to(connect(url, b"", MAX_UPLOAD_BYTES + 1, "/page/events"))[0] == 413
    with gate.closed():
        admitted = [connect(url, small("Mia").ljust(MAX_BYTES)) for _ in range(4)]
        settle(url)
        assert reply_to(connect(url, b"", MAX_BYTES))[0] == 503
        admitted.append(connect(url, small("Jo")))
        settle(url)
    assert [reply_to(connection)[0] for connection in admitted] == [200] * 5


def test_only_this_machines_names_and_the_allowed_ones_are_answered(url):
    def status(host):
        return urllib3.request("GET", f"{url}/health", headers={"Host": host}).status

    own = [
        "localhost",
        "LocalHost:80",
        "127.0.0.1:1",
        "[::1]:8000",
        "a.localhost",
        "lisa.example:443",
    ]
    foreign = ["other.example", "localhost.other.example", "127.0.0.1.other.example:80", "a:b:c"]
    assert {status(host) for host in own} == {200}
    assert {status(host) for host in foreign} == {403}
    assert hosts_to_answer("0.0.0.0", "0.0.0.0", ()) is None
    assert "lisa.example" in hosts_to_answer("0.0.0.0", "0.0.0.0", ["lisa.example"])


def test_on_sigterm_the_command_answers_its_requests_and_does_not_wait_for_a_stall(connect):
    options = ["--model=bundled-fast", "--threads=1", "--port=0", "--client_timeout=600"]
    command = [sys.executable, "-m", "lisa_tf", "serve", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = process.stderr.readline().split()[-1]
            assert url.startswith("http://127.0.0.1:")
            assert urllib3.request("GET", url, headers={"Host": "other.example"}).status == 403
            stalled, waiting = connect(url, b"{", MAX_BYTES), connect(url, large("Ann"))
            urllib3.request("GET", f"{url}/health")
            process.send_signal(signal.SIGTERM)
            assert len(reply_to(waiting)[1]["results"]) == 24
            assert reply_to(stalled)[0] == 408
            assert process.wait(60) in (0, -signal.SIGTERM)
            assert process.stderr.read() == ""
        finally:
            process.kill()
