"""Writes events as a graph in GraphML: entities are its nodes, and events its edges."""

import re
from collections import Counter, defaultdict
from itertools import count, product
from typing import IO, Any

import networkx

from lisa_tf.events import COLUMNS, Event
from lisa_tf.views.cells import to_text
from lisa_tf.views.event_table import EventTable

_EDGE_COLUMNS = (
    *("file", "sentence", "event", "start", "end", "lemma", "roleset", "negated", "status"),
    *("source_entity", "agent", "patient", "time", "place", "text"),
)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_graphml(table: EventTable, stream: IO[bytes]) -> None:
    """Writes a node for each name, and an edge from each agent to each patient of an event.

    A node counts all of its events, also those that have no second entity and so no edge.
    """
    graph, keys = networkx.MultiDiGraph(), count()
    kept = table.columns[len(COLUMNS) :]
    roles: dict[str, Counter[str]] = defaultdict(Counter)
    types: dict[str, Counter[str]] = defaultdict(Counter)
    for row in table.rows():
        sides = {role: _entities_in(row, role) for role in ("agent", "patient")}
        for role, entities in sides.items():
            for name, entity_type in entities.items():
                roles[name][role] += 1
                types[name].update(filter(None, [entity_type]))
        for agent, patient in product(*sides.values()):
            graph.add_edges_from([(agent, patient, next(keys), _edge_of(row, kept))])
    for name, counts in roles.items():
        entity_type = max(types[name], key=types[name].__getitem__, default="")
        graph.add_node(
            name,
            label=name,
            type=entity_type,
            as_agent=counts["agent"],
            as_patient=counts["patient"],
        )
    networkx.write_graphml_xml(graph, stream)


def _entities_in(row: Event, role: str) -> dict[str, str]:
    """Returns the names in a row's cell, each with its type if that is clear."""
    names = _text(row[f"{role}_entity"]).split("; ") if row[f"{role}_entity"] else []
    types = (row[f"{role}_type"] or "").split("; ")
    return dict.fromkeys(names, types[0] if len(types) == 1 else "")


def _edge_of(row: Event, kept: tuple[str, ...]) -> dict[str, Any]:
    # Gephi draws the label, so it must not show a wish or a denial as a fact.
    label = f"{'not ' if row['negated'] else ''}{row['lemma']}"
    label += "" if row["status"] == "fact" else f" ({row['status']})"
    fields = {name: row[name] for name in _EDGE_COLUMNS}
    fields |= {name: to_text(row[name]) for name in kept if row[name] is not None}
    # In GraphML, "id" names the edge itself.
    fields |= {"label": label, "document": to_text(row["id"])}
    return {
        _text(name): _text(value) if isinstance(value, str) else value
        for name, value in fields.items()
        if value is not None
    }


def _text(value: str) -> str:
    return _NOT_XML.sub(" ", value)
