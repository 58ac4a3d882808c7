"""Writes a comparison as a folder: one page, its numbers and its plots."""

import base64
import json
import re
from pathlib import Path
from typing import Any

import matplotlib

from lisa_tf.errors import ConfigError
from lisa_tf.files import atomic_directory
from lisa_tf.scoring.analysis.comparison import confused_pairs, rows_of
from lisa_tf.scoring.analysis.plots import PLOTTED_ROLES, STYLE, draw
from lisa_tf.views.html import template

PAGE = "report.html"
_OURS = re.compile(r"report\.(html|json)|(by_[a-z]+|oracles|confusion_\d+)\.(pdf|svg)")


def check_free(folder: Path) -> None:
    """Refuses a folder that holds anything but an earlier report."""
    for path in folder.glob("*"):
        if not _OURS.fullmatch(path.name):
            cause = f"the folder holds {path.name}, which is no part of a report"
            raise ConfigError(cause, "Choose another --out.", folder)


def write_report(comparison: dict[str, Any], folder: Path) -> None:
    """Writes the folder, whole or not at all."""
    check_free(folder)
    images = {}
    with atomic_directory(folder.resolve()) as partial, matplotlib.rc_context(STYLE):
        for name, figure in draw(comparison["systems"]):
            for suffix in ("pdf", "svg"):
                figure.savefig(partial / f"{name}.{suffix}")
            images[name] = base64.b64encode((partial / f"{name}.svg").read_bytes()).decode()
        (partial / "report.json").write_text(json.dumps(comparison, indent=1), "utf-8")
        page = template("report.html").render(
            **comparison,
            images=images,
            plotted_roles=PLOTTED_ROLES,
            rows_of=rows_of,
            confused_pairs=confused_pairs,
        )
        (partial / PAGE).write_text(page, "utf-8", errors="replace")
