"""Events: frames as flat rows of who did what to whom. docs/events.md gives the rules."""

from lisa_tf.events.rows import COLUMNS, Event, to_events

__all__ = ["COLUMNS", "Event", "to_events"]
