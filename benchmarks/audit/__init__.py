"""Count the label faults that augmented dialogues have and their sources lack.

The audit reads only the written files and shares no code with reparley, so a mistake in the
package cannot hide itself here. It uses the standard library alone.
"""

from .report import Report, audit

__all__ = ["Report", "audit"]
