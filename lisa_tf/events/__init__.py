"""Events: frames as flat rows of who did what to whom. docs/events.md says what the columns mean.

`finding` runs the steps. `status` decides negation, status and source, from the lists in `words`.
`drafts` decides what gives a row, `participants` who takes part, and `rows` writes it.
"""

from lisa_tf.events.rows import COLUMN_TYPES, COLUMNS, Event, events_of
from lisa_tf.events.status.stance import STATUSES

__all__ = ["COLUMNS", "COLUMN_TYPES", "STATUSES", "Event", "events_of"]
