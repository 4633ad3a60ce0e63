"""Says a lone utterance in simplified Chinese anew: polite frames around an order or a question, and synonyms."""

# ruff: noqa: RUF001  (Chinese has its own punctuation)

import re
from random import Random

from reparley.dialogue.edit import Rewrite, touches_span
from reparley.dialogue.model import Turn
from reparley.dialogue.words import HAN, KANA
from reparley.methods.phrases.bank import Bank
from reparley.methods.phrases.style import Splice, Style
from reparley.methods.phrases.utterance import Utterance

_HAN = re.compile(f"[{HAN}]")
_KANA = re.compile(f"[{KANA}]")
_SPACED = re.compile(f"[{HAN}] [{HAN}]")
_POLITE = re.compile(r"(?:(?:请问|请 ?你|请(?![假客求教])|麻烦(?: ?你)?|帮 ?我(?!们)) ?)+")
_ORDER = re.compile(
    "取消|删除|删掉|显示|列出|查看|查询|查找|搜索|寻找|找(?!不)|播放|添加|增加|加入|设置|设定|关掉|关闭|打开|预订|预定|订(?!单)|推迟|暂停"
    "|创建|重置|更改|修改|发送|提醒 ?我|告诉 ?我|给|读(?![者书])|把|将(?![来会要])|为(?! ?什么|何|了|啥)"
)
_ASKING = re.compile("吗|呢|什么|多少|怎么|怎样|如何|哪|几[点个号]|是否|有没有|会不会|有 ?多|多久|[？?]")
_WISH = re.compile("我 ?(?:想|要|需要|希望)|你 ?(?:能|可以)")
_FOR_ME = re.compile("(?:提醒|告诉|给|为|帮|替) ?我(?! ?的)")
_PERSONAL = re.compile("[你您请]|我 ?想|谢")
_REPORT = re.compile("[了不没，,]|失败|成功|错误")
"""What shows that a verb opens a report, not an order: 删除不了, 设置失败."""
_END = " 。.！!？?"


def is_simplified_chinese(turn: Turn) -> bool:
    """Whether a turn has Chinese outside its values, in the simplified characters that the bank is written in."""
    found = _HAN.finditer(text := turn.text)
    characters = "".join(m[0] for m in found if not touches_span(turn, *m.span()))
    simplified = characters.encode("gb2312", "ignore").decode("gb2312")
    return bool(characters) and len(simplified) > 0.9 * len(characters) and not _KANA.search(text)


class ChineseSpeaker:
    """One draw for a lone utterance. The bank has spaces between words, which stay if the source has them too."""

    def __init__(self, utterance: Utterance, bank: Bank, rng: Random) -> None:
        self._utterance, self._bank, self._rng = utterance, bank, rng
        self._masked = utterance.text
        """The text with its values blotted out, letter for letter."""
        for start, end, *_ in utterance.anchors.spoken:
            self._masked = self._masked[:start] + "_" * (end - start) + self._masked[end:]
        self._start = polite.end() if (polite := _POLITE.match(self._masked)) else 0
        """Where it goes on after its own polite words."""

    def rewrite(self) -> Rewrite:
        """Empty if this draw changes nothing."""
        text = self._utterance.text
        splices = self._frame() + self._synonym() if self._utterance.clauses else []
        if not _SPACED.search(text):
            splices = [s._replace(pieces=[str(piece).replace(" ", "") for piece in s.pieces]) for s in splices]
        return Style().splice(text, splices) if splices else []

    def _frame(self) -> list[Splice]:
        masked = self._masked
        start, end = self._start, len(masked.rstrip(_END))
        body, mark = masked[start:end], masked[end:].strip()
        if _ORDER.match(body) and not (_ASKING.search(body) or _PERSONAL.search(body) or _REPORT.search(body)):
            section = "chinese order"
        elif _ASKING.search(masked) and not _PERSONAL.search(body):
            section = "chinese question"
        elif not start and _WISH.match(body):
            section = "chinese opener"
        else:
            return []
        for_me = _FOR_ME.search(self._utterance.text)
        if not (line := self._bank.say(section, self._rng, lambda line: not (for_me and _FOR_ME.search(line)))):
            return []
        before, _, after = line.partition("{}")
        if after.endswith("？"):
            return [Splice(0, start, [before]), Splice(end, len(masked), [after if mark else after[:-1].rstrip()])]
        return [Splice(0, start, [before]), Splice(end, end, [after])]

    def _synonym(self) -> list[Splice]:
        """For the verb of an order: elsewhere, the same characters may be parts of other words."""
        verb = _ORDER.match(self._masked, self._start)
        groups = self._bank.synonyms(("chinese synonyms",)).get(verb[0]) if verb else None
        if not (verb and groups) or _REPORT.search(self._masked) or self._rng.random() < 0.5:
            return []
        return [Splice(*verb.span(), [self._rng.choice(self._rng.choice(groups)[1])])]
