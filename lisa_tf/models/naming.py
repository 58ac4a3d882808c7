"""Names each layer and weight of a model by the attributes that lead to it."""

from collections.abc import Callable, Iterator
from typing import Any

import keras
import tensorflow as tf

from lisa_tf.errors import ModelError

Named = list[tuple[Any, Any]]


def named_variables(model: keras.Layer) -> dict[str, keras.Variable]:
    """Returns every weight that Keras knows of, by name."""
    return {name: part for name, part in named_parts(model) if isinstance(part, keras.Variable)}


def named_parts(model: keras.Layer) -> Iterator[tuple[str, Any]]:
    """Yields each layer and variable once, named like `blocks.0.widen.kernel`.

    A part may be reachable in several ways. Paths of public attributes come first, since they
    are the most stable. Keras's own layers keep weights in private attributes, as in
    `dense._kernel`, and `Sequential` keeps its layers only by position, as in `stack._layers.1`.
    """
    seen: set[int] = set()
    for children_of in (_public_children, _all_children):
        for name, part in _walk(model, children_of):
            if id(part) not in seen:
                seen.add(id(part))
                yield name, part


def _walk(model: keras.Layer, children_of: Callable[[Any], Named]) -> Iterator[tuple[str, Any]]:
    """Yields the layers and variables, depth first."""
    seen = set()
    pending: Named = [("", model)]
    while pending:
        name, part = pending.pop()
        if isinstance(part, tf.Variable):
            cure = "Make it with self.add_weight, so that it is trained and saved."
            raise ModelError(f"{name} is a tf.Variable, which Keras does not track", cure)
        if isinstance(part, keras.Layer | keras.Variable):
            if id(part) in seen:
                continue
            seen.add(id(part))
            yield name, part
        children = children_of(part) if isinstance(part, keras.Layer) else _items(part)
        pending += [(f"{name}.{key}".lstrip("."), child) for key, child in reversed(children)]


def _public_children(layer: keras.Layer) -> Named:
    return _sorted([pair for pair in vars(layer).items() if not pair[0].startswith("_")])


def _all_children(layer: keras.Layer) -> Named:
    private = [
        (key, child)
        for key, child in vars(layer).items()
        # A `Sequential` wraps the same layers again in `_functional`.
        if isinstance(child, keras.Layer | keras.Variable) and key != "_functional"
    ]
    # Whatever no attribute holds directly is still in the lists that Keras keeps.
    by_position = [("_layers", layer._layers), ("_weights", layer.weights)]
    return [*_public_children(layer), *_sorted(private), *by_position]


def _items(container: Any) -> Named:
    if isinstance(container, dict):
        return _sorted(list(container.items()))
    # Lists of strings, such as vocabularies, are long and hold no layers.
    if isinstance(container, list | tuple) and not all(isinstance(x, str) for x in container):
        return _sorted(list(enumerate(container)))
    return []


def _sorted(children: Named) -> Named:
    return sorted(children, key=lambda pair: str(pair[0]))
