"""The default tracker. For each slot it keeps the value, takes a span of the text, or copies a value it knows."""
