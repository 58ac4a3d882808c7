"""The route that `lisa_tf.connect` calls, which answers as TF Serving would for an export."""

import json
from dataclasses import asdict
from typing import Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel

from lisa_tf.corpus import Columns, Sentence
from lisa_tf.errors import ModelError
from lisa_tf.labeler.backends.protocol import OK
from lisa_tf.labeler.labeler import NO_LINKER_CURE, Labeler
from lisa_tf.labeler.linkers.served import describe_linker
from lisa_tf.server.replies import json_reply
from lisa_tf.server.scheduler import Scheduler
from lisa_tf.server.tf_serving_api import Annotated, Texts, Window, to_outputs, vectors_of


class _Predict(BaseModel):
    signature_name: Literal["describe", "find_words", "annotated", "with_vectors", "link"]
    inputs: Annotated | Window | Texts


def tf_serving_routes(labeler: Labeler, scheduler: Scheduler, columns: Columns) -> APIRouter:
    """Returns the route, which answers to any name of a model."""
    router = APIRouter(include_in_schema=False)

    def reply_with(answers: list[Sentence], signature: str) -> Response:
        outputs = to_outputs(answers, labeler.abilities.labels_roles)
        if signature == "with_vectors":
            outputs["vectors"] = vectors_of(answers)
        return json_reply({"outputs": outputs})

    def link(window: Window) -> Response:
        if not labeler.linker:
            raise ModelError("this model has no entity linker", NO_LINKER_CURE)
        links = labeler.linker.link(window.to_inputs(labeler.linker.vector_width))
        outputs = {name: [values.tolist()] for name, values in links._asdict().items()}
        return json_reply({"outputs": {**outputs, "status": [OK]}})

    @router.post("/v1/models/{name}:predict")
    async def predict(name: str, request: _Predict) -> Response:
        inputs = request.inputs
        if isinstance(inputs, Annotated):
            answers = await scheduler.label(inputs.sentences())
            return await scheduler.in_thread(lambda: reply_with(answers, request.signature_name))
        if isinstance(inputs, Window):
            return await scheduler.in_thread(lambda: link(inputs))
        if request.signature_name == "find_words":
            found = await scheduler.in_thread(lambda: labeler.backend.find_words(inputs.text))
            spans = [" ".join(f"{start}-{end}" for start, end in row) for row in found]
            return json_reply({"outputs": {"spans": spans}})
        facts = {"abilities": asdict(labeler.abilities), "columns": asdict(columns)}
        if labeler.linker:
            facts["linker"] = describe_linker(
                labeler.linker.thresholds, labeler.linker.vector_width
            )
        return json_reply({"outputs": {key: [json.dumps(value)] for key, value in facts.items()}})

    return router
