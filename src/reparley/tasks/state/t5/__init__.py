"""A tracker that writes each turn's changes to the state as text."""

from reparley.tasks.state.t5.model import T5Tracker as T5Tracker
