"""The official scorers' measures, in Python."""

from lisa_tf.scoring.report import format_report
from lisa_tf.scoring.scores import Scores, score

__all__ = ["Scores", "format_report", "score"]
