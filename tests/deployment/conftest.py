import re

import pytest
from model_server import serve
from serving import runtime_of

import lisa_tf


@pytest.fixture(scope="package")
def runtime(trained):
    with runtime_of(trained / "export/1") as runtime:
        yield runtime


@pytest.fixture(scope="package")
def local(trained):
    return lisa_tf.load(trained)


@pytest.fixture
def server(runtime, trained):
    batching = (trained / "export/batching.config").read_text()
    with serve(runtime, int(re.search(r"max_batch_size { value: (\d+)", batching)[1])) as server:
        yield server
