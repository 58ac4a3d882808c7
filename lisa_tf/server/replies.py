"""Replies in JSON, and the `error` that explains a refusal."""

import json
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError

from lisa_tf.views.cells import to_text


def json_reply(content: Any, status: int = 200) -> Response:
    """It is written as ASCII, so that even a lone surrogate in a user's text can be sent back."""
    return Response(json.dumps(content, default=to_text), status, media_type="application/json")


def error_reply(status: int, message: str) -> Response:
    """Returns a refusal. One that says that the server is busy also says when to come back."""
    reply = json_reply({"error": message}, status)
    if status == 503:
        reply.headers["Retry-After"] = "1"
    return reply


async def explain(_: Request, error: Exception) -> Response:
    """Answers a request that has a mistake in it."""
    if not isinstance(error, RequestValidationError):
        return error_reply(400, " ".join(str(error).split("\n")))
    faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:3])
    return error_reply(422, f"{'; '.join(faults)}. Send JSON as /openapi.json describes it.")
