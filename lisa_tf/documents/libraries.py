"""Says what to install when the library for a format is missing, as it is in the light set."""

from collections.abc import Iterator
from contextlib import contextmanager

from lisa_tf.errors import LisaError

# Those whose name on PyPI is not the name that is imported.
_PACKAGES = {"markdown_it": "markdown-it-py", "pdfminer": "pdfminer.six"}


@contextmanager
def needing_libraries(task: str, path: str | None = None) -> Iterator[None]:
    """Wraps the imports that `task`, such as "reading pdf", needs."""
    try:
        yield
    except ModuleNotFoundError as error:
        module = (error.name or "").partition(".")[0]
        package = _PACKAGES.get(module, module)
        cause = f"{task} needs {package}, which is not installed"
        raise LisaError(cause, f"Run `pip install {package}`.", path) from error
