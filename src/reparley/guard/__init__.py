"""Accepts or rejects a candidate, with a reason. It looks at what came out, not at what a method claims."""
