"""Events: frames as flat rows of who did what to whom. docs/events.md says what the columns mean.

`finding` runs the steps. `stance` and `scope` decide negation and status, with the words in `words/`.
`drafts` and `participants` decide what gives a row and who takes part, and `rows` writes the table.
"""

from lisa_tf.events.rows import COLUMN_TYPES, COLUMNS, Event, events_of, to_events
from lisa_tf.events.stance import STATUSES

__all__ = ["COLUMNS", "COLUMN_TYPES", "STATUSES", "Event", "events_of", "to_events"]
