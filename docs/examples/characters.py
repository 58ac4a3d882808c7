"""Draws what each character of a story does: python characters.py story.txt characters.svg"""

import sys
from pathlib import Path

import networkx
from matplotlib.figure import Figure

import lisa_tf

story, picture = sys.argv[1:]
events = lisa_tf.load().events([Path(story).read_text(encoding="utf-8")]).to_pandas()
deeds = events[(events.agent_type == "person") & (events.status == "fact") & ~events.negated]
deeds = deeds.dropna(subset=["agent_entity", "patient_entity"])

verbs = deeds.groupby(["agent_entity", "patient_entity"]).lemma.agg(", ".join).to_dict()
graph = networkx.DiGraph(verbs.keys())
places = networkx.circular_layout(graph)
colours = ["#ffd98e" if name in set(deeds.agent_entity) else "#dbe7f3" for name in graph]
figure = Figure(figsize=(9, 6.5), layout="constrained")
axes = figure.subplots()
networkx.draw(
    graph, places, axes, with_labels=True, node_color=colours, node_size=3300, font_size=9
)
networkx.draw_networkx_edge_labels(graph, places, verbs, label_pos=0.42, ax=axes, font_size=9)
figure.savefig(picture)
