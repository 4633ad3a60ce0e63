"""Makes up Chinese names and addresses, and tells when a part of one is spoken."""

import re
from random import Random

from reparley.dialogue.words import HAN

_HAN = re.compile(f"[{HAN}]")
_BRANCH = re.compile("[(\uff08].*")
_HEAD = re.compile(
    """(?:大?酒店|大?饭店|宾馆|旅馆|客栈|公寓|餐厅|餐馆|酒楼|食堂|[烤火][鸭肉鱼锅]店?|香锅|菜馆?|面馆|咖啡馆?|[博美展科][物术览技]馆
    |海洋馆|[动植]物园|公园|大?剧[院场]|广场|长城|胡同|[景风]?景区|乐园|画廊|大学|大?街|[寺庙宫园湖山楼馆店])$""",
    re.VERBOSE,
)
_SYLLABLES = "安柏宝碧辰春丹德芳枫福海和恒华汇嘉锦景康兰丽隆茂明宁鹏祺青泉荣瑞盛松泰桐文祥欣雅怡源悦云泽"
_CITY = re.compile("^(?:北京|上海|天津|重庆|广州|深圳|中国)市?")


def is_chinese(text: str) -> bool:
    return _HAN.search(text) is not None


def chinese_name(like: str, rng: Random) -> str:
    """Another name for the same kind of place, with no branch: 瑞泰酒店 for 雅悦酒店(西直门店)."""
    head = _HEAD.search(_BRANCH.sub("", like))
    return "".join(rng.sample(_SYLLABLES, 2 if head else 3)) + (head[0] if head else "")


def chinese_address(like: str, rng: Random) -> str:
    """A made-up street in the same district."""
    district = re.match(".{2,8}?区", like)
    return f"{district[0] if district else ''}{''.join(rng.sample(_SYLLABLES, 2))}路{rng.randint(2, 199)}号"


def is_spoken_in_part(name: str, rest: str) -> bool:
    """Whether two adjacent characters of a name's own part are in `rest`, as people shorten names."""
    own = _CITY.sub("", _BRANCH.sub("", name))
    own = stem if len(stem := _HEAD.sub("", own)) > 1 else own
    return any(pair in rest for at in range(len(own) - 1) if is_chinese(pair := own[at : at + 2]))
