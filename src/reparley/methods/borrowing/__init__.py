"""What the methods that take turns from other dialogues share.

A `Script` is a dialogue analysed for cutting, `donors` samples the scripts that may give turns, and an `Excerpt`
is a stretch of one that can be retold with other values.
"""
