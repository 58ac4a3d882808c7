"""The route that `lisa_tf.connect` calls, which answers as TF Serving would for an export."""

import json
from dataclasses import asdict
from typing import Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel

from lisa_tf.corpus import Columns
from lisa_tf.labeler import Labeler
from lisa_tf.server.replies import json_reply
from lisa_tf.server.scheduler import Scheduler
from lisa_tf.server.tf_serving_api import Annotated, Texts, to_outputs


class _Predict(BaseModel):
    signature_name: Literal["describe", "find_words", "annotated"]
    inputs: Annotated | Texts


def tf_serving_routes(labeler: Labeler, scheduler: Scheduler, columns: Columns) -> APIRouter:
    """Returns the route, which answers to any name of a model."""
    router = APIRouter(include_in_schema=False)

    @router.post("/v1/models/{name}:predict")
    async def predict(name: str, request: _Predict) -> Response:
        inputs = request.inputs
        if isinstance(inputs, Annotated):
            answers = await scheduler.label(inputs.sentences())
            labels_roles = labeler.abilities.labels_roles
            return await scheduler.in_thread(
                lambda: json_reply({"outputs": to_outputs(answers, labels_roles)})
            )
        if request.signature_name == "find_words":
            found = await scheduler.in_thread(lambda: labeler.backend.find_words(inputs.text))
            spans = [" ".join(f"{start}-{end}" for start, end in row) for row in found]
            return json_reply({"outputs": {"spans": spans}})
        facts = {"abilities": asdict(labeler.abilities), "columns": asdict(columns)}
        return json_reply({"outputs": {key: [json.dumps(value)] for key, value in facts.items()}})

    return router
