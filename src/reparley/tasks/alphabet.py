"""Spells text for a T5 that reads and writes states, as the `t5` tracker and the agent do."""

from typing import Any
from unicodedata import combining, normalize

_NOT_SEPARATORS = str.maketrans("[]=;", "()-,")


class Alphabet(dict[int, str]):
    """A table for `str.translate`, after which a text has no separator and nothing that a tokenizer would lose.

    T5 knows neither "ź" nor "Ł". The first loses its accent, and the second is written as its code point.
    """

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer

    def __missing__(self, code: int) -> str:
        self[code] = " " if chr(code).isspace() else self._spelt(chr(code)).translate(_NOT_SEPARATORS)
        return self[code]

    def _spelt(self, character: str) -> str:
        for form in (character, "".join(part for part in normalize("NFKD", character) if not combining(part))):
            tokens = self._tokenizer.encode(form, add_special_tokens=False)
            if self._tokenizer.unk_token_id not in tokens:
                return str(self._tokenizer.decode(tokens)).strip()
        return f"U{ord(character.lower()[0]):X}"
