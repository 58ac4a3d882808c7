"""Events: frames as flat rows of who did what to whom. docs/events.md gives the rules."""

from lisa_tf.events.rows import COLUMN_TYPES, COLUMNS, Event, events_of, to_events

__all__ = ["COLUMNS", "COLUMN_TYPES", "Event", "events_of", "to_events"]
