"""Exports what finished runs have trained, unless that is done already."""

from collections.abc import Sequence
from pathlib import Path

from lisa_tf.corpus import Columns
from lisa_tf.export import export_model
from lisa_tf.files import StrPath
from lisa_tf.models import load_model
from lisa_tf.storage.finding import newest_version
from lisa_tf.training.run_directory import RunDirectory


def export_runs(folders: Sequence[StrPath], export_dir: Path, columns: Columns) -> Path:
    """Returns the export of a run's best model, or of the ensemble of several runs' best models.

    It writes a new version if there is none, or if a run was given more epochs since the last.
    """
    runs = [RunDirectory(folder) for folder in folders]
    version = newest_version(export_dir)
    if version is None or any(run.export_is_outdated for run in runs):
        with runs[0].explaining_failed_writes():
            model = load_model([run.best_model() for run in runs])
            version = export_model(model, export_dir, columns)
        for run in runs:
            run.mark_exported()
    return version
