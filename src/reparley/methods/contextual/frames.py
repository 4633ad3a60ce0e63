"""Where in an English sentence a word can be swapped or added without touching a label, and for which words.

Left to itself, a masked language model turns "I want" into "I have", and gives "a flight" an airline. So the words
come from these closed sets, and the model only judges which of them suit the sentence.
"""

from typing import NamedTuple


class Frame(NamedTuple):
    """Words that do the same job between two contexts, which are regular expressions over one sentence.

    Case is ignored, and `after` must end where a word does.
    """

    before: str
    words: str
    """Underscores join the words of a phrase, which the model judges by its last word."""
    after: str

    @property
    def options(self) -> list[str]:
        return [option.replace("_", " ") for option in self.words.split()]


_END = r"(?= ?[.!?]*$)"
_PAUSE = r"(?= ?[,.!?]|$)"
_CLAUSE = r"(?:^|, ?|\b(?:and|so|but|yes|yeah|no|ok|okay|great|sure|also|then|now|actually|well|thanks|you) )"
_ADVERB = r"(?:(?:also|just|really|actually|still|only) )?"
_I = rf"(?<!do )(?<!will )(?<!would )\b(?:i|we) {_ADVERB}"
"""The subject of a statement: "do I need a ticket" is not "do I want a ticket"."""
_I_AM = r"\b(?:i|we)(?: am| are| ?['’]m| ?['’]re) "
_I_WOULD = r"\b(?:i|we)(?: would| ?['’]d) "
_I_WILL = r"\b(?:i|we)(?: will| ?['’]ll) "
_CAN_YOU = r"\b(?:can|could|would|will) you "
_CAN_I = r"\b(?:can|could|may) (?:i|we) "
_WHICH = r"\b(?:where|when|how much|how long|time|airport|station) "
_POLITELY = r"(?:please |also |just )?"
_THAT = rf"{_CLAUSE}(?:that|this|it)"
_THAT_IS = rf"(?:{_THAT}(?: is| ?['’]s| would be| will be| ?['’](?:d|ll) be)|\b(?:sounds|seems|looks)) "
_THING = r"(?:an?|some|the|one|something|information|their)"
_FINE = r"(?:(?:very|really|just|pretty) )?(?:good|great|fine|perfect|nice|wonderful|excellent|awesome|ok|okay)"
_RIGHT = r"(?:correct|right)"
_CONTACT = r"(?:(?:street |full |exact )?address|(?:phone|contact|telephone) number|post(?:al)? ?code)"
_DETAIL = (
    rf"(?:the|their|its) (?:{_CONTACT}|(?:reference|confirmation) number|price|cost|total|rating|name|balance"
    r"|(?:travel|arrival|departure) time|entrance fee|train id|weather)"
)
_OFFER = (
    r"(?:flight|train|bus|car|ride|ticket|hotel|guesthouse|house|apartment|property|restaurant|salon|event|venue"
    r"|game|concert|movie|song|attraction)"
)
_TELL = r"(?:tell|give|provide|send|let me know|confirm)"
_DO = rf"(?:{_TELL}|find|get|book|reserve|help|make|search|look|check|show|suggest|recommend|buy|play|try|change)"
_TRAVELLING = r"(?:leaving|departing|arriving|travell?ing|heading|staying|flying|returning|checking|going(?= from))"
_PLACE = r"(?:it|they|(?:the|this|that) (?:place|hotel|restaurant|guest ?house|one))"
_PRAISED = (
    r"(?:an? |any )?(?:good|great|nice|decent|large|big|spacious|clean|quiet|comfortable|beautiful|pleasant|fast"
    r"|reliable|friendly)"
)
_REQUEST = rf"{_CAN_YOU}{_DO}|{_CAN_I}(?:get|have)|{_I_WOULD}like|^i need|^{_DO}|^what is {_DETAIL}"

SWAPS = (
    # Wanting
    Frame(_I, "want need wish would_like", " to"),
    Frame(_I, "want need require", rf" (?:you|it|{_THING})"),
    Frame(rf"{_CLAUSE}{_I}|\band ", "want need would_like", r" (?!no\b)\w+"),
    Frame(rf"{_I}|\bi do ", "want need", r" (?!no\b)\w+"),
    Frame(r"n['’]t ", "want need require", " anything (?:else|more|further)"),  # not "don't need parking"
    Frame(rf"\b(?:all|everything) {_I}", "need want require needed wanted", rf"{_PAUSE}| for| today"),
    Frame(_I, "wanted needed", rf" (?:to|{_THING})"),
    Frame(rf"{_I_WOULD}{_ADVERB}", "like prefer", rf" (?!{_DETAIL}|(?:some )?info|to know)\w+"),
    Frame(rf"{_I_WILL}{_ADVERB}", "need want require", rf" {_THING}"),
    Frame(rf"{_I_WILL}{_ADVERB}", "need want", " to"),
    Frame(r"\b(?:i|we) ", "will would shall", rf" {_ADVERB}(?:need|be (?:{_TRAVELLING}|visiting))"),
    Frame(r"\bi ", "am will_be", rf" {_TRAVELLING}"),
    Frame(rf"{_I_AM}{_ADVERB}", "looking searching", " for"),
    Frame(rf"{_I_AM}{_ADVERB}", "looking hoping trying wanting", " to (?:find|get|book|go|make|buy|visit)"),
    Frame(r"\bi ", "am was", rf" {_ADVERB}(?:looking|hoping|wondering|searching|thinking|planning|interested)"),
    Frame(rf"{_CLAUSE}(?:it|the \w+) |\b(?:and|that) ", "should must", " (?:be in|have|leave|arrive|depart)"),
    # Asking
    Frame(rf"{_CLAUSE}|\bplease ", "can could would will", rf" you {_POLITELY}{_DO}"),
    Frame(r"\blet me ", "know have", rf" {_DETAIL}"),
    Frame(r"\b", "can could", rf" (?:i|we) {_POLITELY}(?:get|have|know|see|find|book|watch|try|go)"),
    Frame(r"\b(?:else|how|where|when|time) ", "can could", " (?:i|we|you)"),
    Frame(r"\b(?:if|hoping|hope) you ", "can could", rf"{_PAUSE}| {_DO}"),
    Frame(r"\b(?:that|where|so|place|somewhere|something) (?:i|we) ", "can could", r" (?!not\b|n['’]t)\w+"),
    Frame(rf"{_CLAUSE}|{_CAN_YOU}", "please kindly", rf" (?:{_DO}|go ahead|add|proceed|see)"),
    Frame(r"\b", "tell give show get", rf" me {_DETAIL}"),
    Frame(r"\b", "tell show", " me (?:what|where|when|which|how|if|whether)"),
    Frame(r"\b", "give get show", " me (?:some |more )*(?:information|info|details|options|suggestions)"),
    Frame("^", "get show", " me (?:the |some |other )*(?:attractions|events|movies|restaurants|hotels|options)"),
    Frame(r"\b", "provide supply give", rf" {_DETAIL}"),
    Frame(rf"{_CAN_I}{_POLITELY}|\b(?:like|want|need) to ", "get have know", rf" {_DETAIL}"),
    Frame(rf"{_CAN_I}{_POLITELY}", "get have", rf" (?:{_THING}|that)"),
    Frame(r"\b(?:like|want|need) to ", "know see learn", " (?:if|whether|what|how|where|when)"),
    Frame(r"\bdo you ", "have know", rf" {_DETAIL}"),
    Frame(r"\bdo you ", "have see", " (?:any|anything|something)"),
    Frame(r"\b(?:what|how much) ", "is was", rf" {_DETAIL}"),
    Frame(r"\b", "the their its", rf" {_CONTACT}(?!.* (?:of|for|to|at)\b)"),
    Frame(_WHICH, "does will would", rf" (?:it|that|the {_OFFER}) (?!have)\w+"),
    Frame(r"\b(?:do they|does it|should) ", "have offer provide", " (?:free|live|outdoor|wifi|parking|internet)"),
    Frame(rf"\b(?:do|does) {_PLACE} ", "have offer provide feature", f" {_PRAISED}"),
    Frame(rf"\b(?:if|whether) {_PLACE} ", "has offers provides features", f" {_PRAISED}"),
    Frame(r"\b(?:if|whether) they ", "have offer provide", f" {_PRAISED}"),
    Frame(r"^do(?:es)? ", "this that", rf" (?:place|one|guest ?house) \w+ {_PRAISED}"),
    # Doing
    Frame(r"\b(?:to|you|please) ", "make get arrange secure", " (?:an?|the) (?:reservation|booking|appointment)"),
    Frame(r"\b(?:to|you|please) ", "get grab obtain", r" (?:\w+ ){0,2}tickets?"),
    Frame(r"\b(?:you|please) ", "help assist", r" me (?:with|in \w+ing)|(?: me)?(?= ?\?)"),
    Frame(r"\bfor ", "helping assisting", rf"{_PAUSE}| me{_PAUSE}"),
    Frame(r"\b(?:to|should) ", "see visit", " an? (?:doctor|dentist|therapist|psychologist|stylist)"),
    Frame(r"\b(?:book|reserve|play|watch|try|add|make) ", "it that", rf"{_PAUSE}| (?:for|please|on|at|to my)"),
    Frame(r"\b(?:your|the|some|need) ", "help assistance", rf"{_PAUSE}| (?:with|in|today|i|\w+ing)"),
    Frame(r"\b(?:some|more|the|for|need|me|get) ", "information info details", rf"{_PAUSE}| (?:on|about|for)"),
    # Pointing at what was offered
    Frame(r"\b(?:is|book|reserve|about|like|for|of) ", "the that this", rf" {_OFFER}(?:{_PAUSE}| for| please)"),
    Frame(r"\b(?:does|will|^is|where is) ", "the that this", rf" {_OFFER}(?! (?:that|which|you|with)\b)"),
    Frame(rf"{_CLAUSE}|\b(?:book|like|take) ", "that this", rf" (?:one|{_OFFER})(?! (?:that|which|with|in)\b)"),
    Frame(rf"{_WHICH}(?:is|does|will) ", "it that this", rf"{_PAUSE}| (?:cost|take|start|be|located)"),
    Frame(r"\b(?:is|are|me) |['’]s ", "their the", r" (?:venue|number|location|rating)(?!.* (?:of|for|to)\b)"),
    Frame(r"\b(?:make|confirm|book) ", "the my", " (?:reservation|booking|appointment)"),
    # Answering
    Frame(_CLAUSE, "that this it", rf" (?:is|sounds|seems|looks|(?:will|would|should) be) (?:{_FINE}|{_RIGHT})"),
    Frame(_CLAUSE, "that this it", " (?:works|suits|(?:will|would|should) (?:work|do))"),
    Frame(_CLAUSE, "that this", " (?:is|was|(?:will|would|should) be) (?:all|everything|what)"),
    Frame(rf"{_THAT} ", "is sounds seems looks", rf" (?:{_FINE}|{_RIGHT})"),
    Frame(r"\b", "sounds seems looks", rf" (?:{_FINE}|{_RIGHT}|like|interesting|fun|lovely)"),
    Frame(rf"{_THAT} ", "will would should", " (?:work|do|be (?:all|it|everything))"),
    Frame(r"\w ", "will would should", rf" be {_FINE}"),
    Frame(rf"{_THAT} ", "is was", " (?:all|everything)"),
    Frame(r"\b(?:is|sounds|seems|looks|be|been) |['’]s ", "very really quite", " (?:good|nice|helpful)"),
    Frame(r"\b(?:thank you|thanks) ", "very so", " much"),
    Frame(r"\bthanks a ", "lot bunch ton", rf"{_PAUSE}| for"),
    # Framing
    Frame(r"\bi ", "think believe guess suppose", " (?:that|this|it|i|we)"),
    Frame("^", "hi hello hey", "(?= ?,)| (?:i|can|could|there)"),
    Frame("^", "oh well hmm", "(?= ?,)"),
    Frame("^", "also additionally", "(?= ?,)"),
    Frame(r"\b", "maybe perhaps", r" \w+"),
    Frame(r"\b(?:i|we) ", "just simply", " (?:need|want)"),
)
"""Any of a frame's words can stand for any other."""

ADDITIONS = (
    # Wanting
    Frame(rf"{_CLAUSE}(?:i|we) ", "really just actually do", "(?:need|want|wish)"),
    Frame(r"\b(?:all|everything|what) (?:i|we) ", "really actually", "(?:need|want)(?:ed)?"),
    Frame(_I_WOULD, "really just actually", "(?:like|prefer|love)"),
    Frame(_I_AM, "currently actually just really", "(?:looking|searching|trying|hoping|interested)"),
    Frame(_I_AM, "currently actually", "planning"),
    Frame(_I_WILL, "actually", rf"be {_TRAVELLING}"),
    Frame(r"\b(?:need|want|like|for|get) ", "some", "(?:help|assistance|information|info)"),
    Frame(rf"{_CLAUSE}(?:it|the \w+) should ", "really ideally", "(?:be in|have|include|leave|arrive|depart)"),
    # Asking
    Frame(rf"(?<!please ){_CAN_YOU}", "please kindly possibly perhaps maybe just", _DO),
    Frame(_CAN_YOU, "also", rf"{_TELL} (?:me )?{_DETAIL}"),
    Frame(_CAN_I, "please just possibly", "(?:get|have|know)"),
    Frame(rf"{_CLAUSE}(?:do they|does it|do you) ", "perhaps possibly maybe", "(?:have|offer|serve|know)"),
    Frame(rf"\b(?:do|does) {_PLACE} ", "actually perhaps possibly", f"(?:have|offer|serve) {_PRAISED}"),
    Frame(rf"{_CLAUSE}(?:is|are) (?:{_PLACE}|there) ", "actually perhaps", _PRAISED),
    Frame(rf"{_WHICH}(?:does|will) (?:it|that) ", "actually", "(?:cost|take|start|arrive|leave)"),
    Frame(rf"{_CLAUSE}(?:is|are) there ", "perhaps maybe possibly", "(?:an?|any|anything|another|some)"),
    Frame(r"\b(?:the|their|its) ", "exact complete", "address"),
    Frame(r"\b(?:is|me|get|have) the ", "exact actual", "(?:price|cost|travel time)(?! range)"),
    Frame(rf"(?:^|{_CAN_YOU}|\bplease )find ", "me", r"(?:an?|some|something|another)(?!.* (?:me|us)\b)"),
    Frame(rf"(?:{_CAN_YOU}|\bplease )help ", "me", r"(?:find|with)(?!.* (?:me|us)\b)"),
    # Answering
    Frame(rf"{_THAT} ", "really actually", "(?:sounds|seems|looks) (?:good|great|nice|perfect|fine|like)|works"),
    Frame(_THAT_IS, "really very pretty quite", "(?:good|nice)"),
    Frame(_THAT_IS, "just really", "(?:great|perfect|wonderful)"),
    Frame(_THAT_IS, "just perfectly totally", "fine"),
    Frame(_THAT_IS, "perfectly totally quite", _RIGHT),
    Frame(rf"{_THAT}(?: is| ?['’]s| was) ", "really actually basically", "(?:all|everything)"),
    Frame(r"\bfor your ", "kind generous valuable", "(?:help|assistance)"),
    Frame(r"\bi (?:think|believe|guess) ", "that", "(?:i|we|it)"),
    # Opening a sentence
    Frame("^", "so and", r"(?=.*\?)(?:what|where|when|which|how|is|are|does|do)"),
    Frame("^", "so and hey", rf"{_CAN_YOU}\w+|{_CAN_I}\w+"),
    Frame("^", "so well oh", "i(?: need| want| would| am| ?['’][dm])"),
    Frame("^", "oh well", rf"(?:that(?: is| ?['’]s| sounds| would be)|sounds) {_FINE}|that works"),
    Frame("^", "oh", "(?:yes|yeah|ok|okay|great|perfect)(?= ?,)"),
    Frame("^", "please just", rf"{_DO} (?:me|an?|the|it|for|some)"),
    # Closing a request
    Frame(rf"(?:{_REQUEST})\b[^,.!?]{{0,80}}?(?<=\w)", "please", _END),
)
"""Any of a frame's words can go where its contexts meet."""
