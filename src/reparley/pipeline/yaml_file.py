"""A YAML file whose faults are reported by line and key."""

from collections.abc import Sequence
from pathlib import Path

from ruamel.yaml import MappingNode

from reparley.errors import InputError
from reparley.formats.yamltext import loader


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
        with loader(self.path, len(self._content), "base" if as_text else "safe") as yaml:
            return yaml.load(self._content)

    def line(self, keys: Sequence[object]) -> str:
        """Where the entry that `keys` lead to is, as "line 3"; or the nearest entry above it that exists."""
        with loader(self.path, len(self._content)) as yaml:
            node, line = yaml.compose(self._content), ""
        for wanted in keys:
            for key, value in node.value if isinstance(node, MappingNode) else ():
                if key.value == str(wanted):
                    node, line = value, f"line {key.start_mark.line + 1}"
                    break
        return line
