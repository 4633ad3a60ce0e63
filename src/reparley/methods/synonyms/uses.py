"""The senses that everyday words have in a request, and the words around them that show it.

WordNet's commonest sense is the wrong one for most of these: a "book" is read, to "need" is to "necessitate".
A word below stands in for another only if WordNet has the two in one sense, or in senses one link apart.
"""

from typing import NamedTuple


class Use(NamedTuple):
    """Words that can stand in for each other in some surroundings."""

    part: str
    """Of speech, as WordNet has it."""
    words: str
    """Uninflected, with commas between. Each is looked for, and may replace the others."""
    others: str = ""
    """Further replacements, which are not looked for."""
    before: str = ""
    """A pattern for the lower-case words just before it. `^` is the start of a clause."""
    after: str = ""
    """A pattern for what follows its last letter."""


_ADVERBS = "(?: (?:also|just|really|still|actually|only|do))*"
_I = f"(?<!do )(?<!did )(?<!will )(?<!would )(?<!if )(?:i|we){_ADVERBS}"  # "Do I need a coat?" asks for advice
_I_WILL = f"(?:i|we)(?: ?'ll| will| would| ?'d| might| may| do ?n't| do not| wo ?n't| will not)?{_ADVERBS}"
_DOING = "^|to|please|you|i|we|me|can|could|will|ll|and|just|also|then|let ?'?s|yes|try|be|help"
_THE = "a|an|the|my|your|our|this|that|any|another|some|their|its|his|her"
_IS = "sounds?|seems?|looks?|is|s|thats|be|was|are"
_TREAT = "book|reserve|buy|purchase|watch|see|go|visit|try|play|hear|listen|find|get|eat|have|stay|attend"
_END = r" ?(?:[.,!?;]|$)"
_THING = " (?:a|an|the|some|any|another|one|other)\\b"
_OBJECT = rf"{_END}|{_THING}| (?:it|that|this|them|those|me|us|my|for|at|two|three|four|\d+|tickets|seats|rooms)\b"
_BOOKABLE = r"(?!.{,25}\b(?:appointment|reservation|booking)| (?:me|us) (?:into|in|at|on)\b)"
_VERDICT = f"{_END}| (?:for me|to me|with me|for us|thanks?|and|but|then|i|can|please|what)\\b"

USES = (
    Use("v", "need", "require", _I_WILL, r"(?! (?:to|for you|is)\b)"),
    Use("v", "need, want", "", _I, r"(?! (?:not|no)\b)"),
    Use("v", "require", "need", _I_WILL),
    Use("v", "want, wish", "", _I, " to [a-z]"),
    Use("v", "like", "love", f"(?:i|we)(?: would| ?'d){_ADVERBS}", f" (?:to (?:{_TREAT})|that|an?|some)\\b"),
    Use("v", "look for, search for", "", f"{_DOING}|am|m|im|are|re|was|actually|still"),
    Use("v", "look for, search for", "seek", "am|m|im|are|re|am also|m also", _THING),
    Use("v", "find, locate", "", "^|to|please|you|me|help|also|in", f"(?={_THING})(?! \\w+ (?:way|time|out))"),
    Use("v", "book, reserve", "", _DOING, f"(?={_OBJECT}){_BOOKABLE}"),
    Use("v", "book, reserve", "", "in|for|about|with", f"(?<=ing)(?={_THING}){_BOOKABLE}"),
    Use("v", "buy, purchase", "", _DOING, _OBJECT),
    Use(
        "v",
        "help, assist",
        "",
        "(?:can|could|would|will) you|please|can|could|to|for",
        f"(?: me| us)?(?: with\\b|{_END})",
    ),
    Use(
        "v",
        "get",
        "obtain",
        "(?:can|could|may) (?:i|we)(?: please| also)?",
        " (?:the|their|its) (?:address|phone|post|ref|price)",
    ),
    Use("v", "provide, supply", "give", "you|please|^|also|and", r" (?:me|us) (?:the|an?|their|its|some)\b"),
    Use(
        "v",
        "have",
        "feature",
        r"do they|does it|do(?:es)? (?:the|this|that) (?:\w+ )?(?:place|hotel|restaurant|house|guesthouse|rooms?)",
        r" (?:an? |any )?(?:good|great|nice|large|big|spacious|clean|quiet|comfortable)\b(?! (?:review|rating))",
    ),
    Use("v", "recommend, suggest", "", "you|please|^", f"{_THING}| some| any|{_END}"),
    Use("v", "eat, dine", "", "to", f"{_END}| (?:in|at|on|near|there|out|that|with)\\b"),
    Use("v", "watch", "see", "to", r" (?:an?|the|that|this|some) (?:\w+ )?(?:movie|film|game|match|show)"),
    Use("v", "start, begin", "", "it|event|show|nights?|days?|to", f"{_END}| (?:on|at|from|this|next|\\w+day)\\b"),
    Use("v", "choose, pick", "select", "you|can|please|just|ll|will|to", f" (?:one|any|an?|for me)\\b|{_END}"),
    Use("v", "think, believe", "", _I, r" (?:that|it|i|this|we|you)\b"),
    Use("v", "change", "switch", _DOING, r" (?:it|that|the \w+) to\b"),
    Use("v", "check", "verify", "you|please", r" (?:that|if|whether) (?:the|it|they)\b"),
    Use("v", "try", "attempt", "am|m|are|re", " to (?:find|locate|book|get|plan)"),
    Use("v", "sound", "seem", "it|that", " (?:good|great|fine|perfect|nice|wonderful|right|interesting|like)\\b"),
    Use("v", "seem, appear", "", "", " to be"),
    Use("v", "allow, permit", "", "they|it|that|which", r" (?:pets|dogs|cats|smoking)\b"),
    Use("v", "rent, hire", "", "to", r" (?:an?|the|that|this) (?:\w+ )?(?:car|vehicle)\b"),
    Use(
        "n",
        "help, assistance",
        "",
        "your|the|some|for|any|needs?|want|like|of|further|more|much",
        "(?! me| us| desk)",
    ),
    Use(
        "n",
        "reservation, booking",
        "",
        f"(?<!book )(?<!book me )(?<!reserve )(?:{_THE}|make|hotel|restaurant|table)",
        f"(?!{_THING}| it| me)",
    ),
    Use("n", "phone number, telephone number"),
    Use("n", "postcode, postal code"),
    Use("n", "information, info"),
    Use("n", "price, cost", "", "the|total|their|its", f"{_END}| (?:of|for|per|and|is|be|please)\\b"),
    Use("n", "place, spot", "", "an?|some|any|good|nice|another|other|of", " to (?:eat|dine|go|visit|stay)"),
    Use("n", "kind, sort, type", "", "what|any|some|that|this|other|which|same|particular", " of\\b"),
    Use("n", "movie, film", "", "", r"(?! (?:theat|star|ticket))"),
    Use("n", "taxi, cab", "", f"{_THE}|of"),
    Use("n", "car", "automobile", "an?|the|that|this|of|other|another", f"{_END}| (?:to|for|in|from|is)\\b"),
    Use("n", "doctor, physician", "", _THE, "(?! ?'s| app)"),
    Use("n", "apartment", "flat", _THE, "(?! (?:complex|building))"),
    Use("n", "trip", "journey", "the|my|our|this|that", f"{_END}| (?:to|from|take|is)\\b"),
    Use("n", "option, choice", "alternative", "other|another"),
    Use("n", "option, choice", "", "good|great|best|perfect|nice|fine"),
    Use(
        "n",
        "thanks, thank you",
        "",
        "^|no|yes|okay|ok|great|and|but|all",
        f"{_END}| (?:for|so much|very much|again)\\b",
    ),
    Use("n", "goodbye, bye", "", "^|thanks|you|and", _END),
    Use("n", "hello, hi", "", "^", f"{_END}| (?:i|can|there)\\b"),
    Use("n", "someone, somebody"),
    Use("a", "good, great", "", _IS, _VERDICT),
    Use("a", "good, great", "", "^", _END),
    Use("a", "good", "nice", "sounds?|seems?|looks?|would be|d be", _VERDICT),
    Use("a", "nice", "good", _IS, f"(?! and )(?:{_VERDICT})"),  # "nice and big"
    Use("a", "good, nice", "", "an?|some", r" (?:place|restaurant|hotel|movie|song|day|one|choice)"),
    Use("a", "wonderful, fantastic, terrific", "", f"{_IS}|^", _VERDICT),
    Use("a", "excellent", "splendid", f"{_IS}|^", _VERDICT),
    Use("a", "perfect, ideal", "", _IS, _VERDICT),
    Use("a", "fine, okay", "all right", f"(?:{_IS})", _VERDICT),
    Use("a", "ok", "fine, all right", f"(?:{_IS})", _VERDICT),
    Use("a", "correct, right", "", "is|s|thats|sounds|seems", _VERDICT),
    Use("a", "located, situated", "", "it|they|is|be|are|s|hotel|restaurant", f"{_END}| (?:in|at|near|on)\\b"),
    Use("a", "particular, specific", "", "a|any|no|that|this"),
    Use("r", "okay, alright", "", "^", f"{_END}| (?:thanks?|i|that|please|can|then)\\b"),
    Use("r", "ok", "alright", "^", f"{_END}| (?:thanks?|i|that|please|can|then)\\b"),
    Use("r", "sure", "certainly", "^", _END),
    Use("r", "a lot, very much", "", "thanks"),
    Use("r", "too, as well", "also", "(?!me |much )\\w+", _END),
    Use("r", "maybe, perhaps"),
    Use("r", "really, truly", "", "i", " appreciate"),
    Use("r", "very, really", "", "is|s|be|been|was|were|are|re|sounds", " (?:good|nice|helpful|interesting|kind)"),
    Use("r", "about, approximately", "", "at", r" \d"),
)
