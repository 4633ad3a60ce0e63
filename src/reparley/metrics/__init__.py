"""The measures of each task, as pure functions that need no extra."""
