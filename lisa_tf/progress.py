"""Progress bars, on standard error."""

import sys
from typing import Any

from tqdm import tqdm


def progress_bar(
    name: str, total: int | None, unit: str, initial: int = 0, is_shown: bool = True
) -> Any:
    """Returns a bar that is redrawn often in a terminal, and seldom in a log file."""
    interval = 0.2 if sys.stderr.isatty() else 30
    return tqdm(
        desc=name,
        total=total,
        unit=unit,
        initial=initial,
        mininterval=interval,
        maxinterval=2 * interval + 10,
        dynamic_ncols=True,
        disable=not is_shown,
        smoothing=0.02,
    )
