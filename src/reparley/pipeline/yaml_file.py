"""A YAML file whose faults are reported by line and key."""

from collections.abc import Sequence
from pathlib import Path

from ruamel.yaml import YAML, MappingNode
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from reparley.errors import InputError


class YamlFile:
    """Loads plain data only: no tag can construct an object."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._content = path.read_bytes()
        except OSError as error:
            raise InputError(path, (error.strerror or "cannot be read").lower()) from None

    def load(self, as_text: bool = False) -> object:
        """The file's one document. `as_text` leaves every scalar as it is typed: `0123`, `4.30`, `true`."""
        try:
            return YAML(typ="base" if as_text else "safe", pure=True).load(self._content)
        except MarkedYAMLError as error:
            mark = error.problem_mark or error.context_mark
            raise InputError(self.path, f"not valid YAML: {error.problem}", f"line {mark.line + 1}") from None
        except (YAMLError, ValueError, TypeError, RecursionError) as error:
            raise InputError(self.path, f"not valid YAML: {str(error).splitlines()[0]}") from None

    def line(self, keys: Sequence[object]) -> str:
        """Where the entry that `keys` lead to is, as "line 3"; or the nearest entry above it that exists."""
        node, line = YAML(typ="safe", pure=True).compose(self._content), ""
        for wanted in keys:
            for key, value in node.value if isinstance(node, MappingNode) else ():
                if key.value == str(wanted):
                    node, line = value, f"line {key.start_mark.line + 1}"
                    break
        return line
