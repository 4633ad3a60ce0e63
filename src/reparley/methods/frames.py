"""Where in an English sentence a word can be swapped or added without touching a label, and for which words.

Left to itself, a masked language model turns "I want" into "I have", and gives "a flight" an airline. So the words
come from these closed sets, and the model only judges which of them suit the sentence.
"""

from typing import NamedTuple


class Frame(NamedTuple):
    """Words that do the same job between two contexts.

    The contexts are regular expressions over one sentence that ignore case. Each ends on a word's edge.
    """

    before: str
    words: str
    after: str


_END = r"(?= ?[.!?]*$)"
_PAUSE = r"(?= ?[,.!?]|$)"
_CLAUSE = r"(?:^|, |\b(?:and|so|but|yes|yeah|no|ok|okay|great|sure|also|then|now|actually|well|thanks) )"
_ADVERB = r"(?:(?:also|just|really|actually|still|only) )?"
_I = rf"\b(?:i|we) {_ADVERB}"
_I_AM = rf"\b(?:i|we)(?: am| are| was| were| ?['’]m| ?['’]re) {_ADVERB}"
_I_WOULD = rf"\b(?:i|we)(?: would| ?['’]d) {_ADVERB}"
_I_WILL = rf"\b(?:i|we)(?: will| ?['’]ll) {_ADVERB}"
_CAN_YOU = r"\b(?:can|could|would|will) you "
_CAN_I = r"\b(?:can|could|may) (?:i|we) "
_THAT = rf"{_CLAUSE}(?:that|this|it)"
_THING = r"(?:an?|some|the|it|one|something|information|help|their)"
_FINE = r"(?:(?:very|really|just|pretty) )?(?:good|great|fine|perfect|nice|wonderful|excellent|awesome|ok|okay)"
_RIGHT = r"(?:correct|right)"
_DETAIL = (
    r"(?:(?:street |full |exact )?address|(?:phone|contact|telephone|reference|confirmation) number|post ?code"
    r"|postal code|zip code|price|cost|rating|name|(?:travel|arrival|departure) time|entrance fee|train id)"
)
_TELL = r"(?:tell|give|provide|send|let me know|confirm)"
_DO = rf"(?:{_TELL}|find|get|book|reserve|help|make|search|look|check|show|suggest|recommend|buy|play|try|change)"

SWAPS = (
    # Wanting
    Frame(_I, "want need wish", " to (?!be)"),
    Frame(_I, "want need require", rf" {_THING}"),
    Frame(_I, "want need", r" (?!to\b)\w+"),
    Frame(rf"\b(?:all|everything|what)(?: that)? {_I}", "need want require needed wanted", rf"{_PAUSE}| (?:for|today|now|right)"),
    Frame(_I, "wanted needed", rf" (?:to|{_THING})"),
    Frame(_I_WOULD, "like prefer want", rf" (?:to|for|{_THING})"),
    Frame(_I_WILL, "need want require", rf" {_THING}"),
    Frame(_I_WILL, "need want", " to"),
    Frame(r"\b(?:i|we) ", "will would", rf" {_ADVERB}need"),
    Frame(_I_AM, "looking searching hunting", " for"),
    Frame(_I_AM, "looking hoping trying wanting needing", " to (?:find|get|book|go|make|buy|stay|visit|eat|take|see)"),
    Frame(r"\bi ", "am was", rf" {_ADVERB}(?:looking|hoping|wondering|searching|thinking)"),
    Frame(rf"{_CLAUSE}(?:it|the \w+) ", "should must", rf" {_ADVERB}(?:be|have|include|leave|arrive|depart|go|serve)"),
    # Asking
    Frame(_CLAUSE, "can could would will", rf" you (?:please |also )?{_DO}"),
    Frame(rf"{_CLAUSE}|\bplease ", "can could", " (?:i|we) (?:please |also |just )?(?:get|have|know)"),
    Frame(r"\b(?:if|hoping|hope) you ", "can could", rf"{_PAUSE}| {_DO}"),
    Frame(r"\b(?:that|where|so|place|somewhere|something) (?:i|we) ", "can could", r" (?!not\b|n['’]t)\w+"),
    Frame(rf"{_CLAUSE}|{_CAN_YOU}", "please kindly", rf" {_DO}"),
    Frame(r"\b", "tell give show get", rf" me (?:the|their|its) {_DETAIL}"),
    Frame(r"\b", "tell show", " me (?:what|where|when|which|how|if|whether)"),
    Frame(r"\b", "give get show", " me (?:some |more )*(?:information|info|details)"),
    Frame(r"\b", "provide supply give", rf" (?:the|their|its) {_DETAIL}"),
    Frame(rf"{_CAN_I}(?:please |also |just )?", "get have know", rf" (?:the|their|its) {_DETAIL}"),
    Frame(rf"{_CAN_I}(?:please |also |just )?", "get have", rf" (?:{_THING}|that)"),
    Frame(r"\b(?:like|want|need) to ", "know get have", rf" (?:the|their|its) {_DETAIL}"),
    Frame(r"\b(?:like|want|need) to ", "know see learn", " (?:if|whether|what|how|where|when)"),
    Frame(r"\bwhat ", "is was", rf" (?:the|their|its) {_DETAIL}"),
    Frame(r"\b(?:is|was|me|get|have|know|need|like|provide) |['’]s ", "the their its", rf" (?=(?:address|phone|contact|post))(?!.* (?:of|for|to|at)\b){_DETAIL}"),
    Frame(r"\bhow (?:much|long) ", "will would does", r" (?:it|that|this|the \w+) (?:cost|take)"),
    Frame(r"\b(?:do they|does it|does the \w+|that|should|must) ", "have offer provide", " (?:free|live|outdoor|wifi|parking|internet|vegetarian)"),
    Frame(r"\bdo you ", "have know", rf" (?:the|their|its) {_DETAIL}"),
    # Doing
    Frame(r"\b(?:to|you|please) ", "make get arrange secure", " (?:an?|the) (?:reservation|booking|appointment)"),
    Frame(r"\b(?:to|you|please) ", "get grab obtain", r" (?:\w+ ){0,2}tickets?"),
    Frame(r"\b(?:you|please) ", "help assist", " me (?:with|in (?=\\w+ing))|(?: me)?(?= ?\\?)"),
    Frame(r"\b(?:book|reserve|play|do|take|try) ", "it that", rf"{_PAUSE}| (?:for|please)"),
    Frame(r"\b(?:your|the|some|need|like) ", "help assistance", rf"{_PAUSE}| (?:with|in|today|finding|\w+ing)"),
    Frame(r"\b(?:some|more|the|for|need|like|me|get) ", "information info details", rf"{_PAUSE}| (?:on|about|for|regarding)"),
    # Answering
    Frame(_CLAUSE, "that this it", rf" (?:is|sounds|seems|looks|(?:will|would|should) be) {_FINE}"),
    Frame(_CLAUSE, "that this it", rf" (?:works|suits|(?:will|would|should) (?:work|do)|is {_RIGHT})"),
    Frame(_CLAUSE, "that this", " (?:is|was|(?:will|would|should) be) (?:all|everything|what)"),
    Frame(rf"{_THAT} ", "is sounds seems looks", rf" (?:{_FINE}|{_RIGHT})"),
    Frame(_CLAUSE, "sounds seems looks", rf" (?:{_FINE}|{_RIGHT}|like)"),
    Frame(rf"{_THAT} ", "sounds seems looks", " (?:like|interesting|fun|lovely)"),
    Frame(rf"{_THAT} ", "will would should", rf" (?:work|do|be (?:{_FINE}|all|it|everything))"),
    Frame(rf"{_THAT} ", "is was", " (?:all|everything)"),
    Frame(r"\b(?:is|sounds|seems|looks|be|been) |['’]s ", "very really quite", " (?:good|nice|helpful)"),
    Frame(r"\b(?:thank you|thanks) ", "very so", " much"),
    # Framing
    Frame(r"\bi ", "think believe guess suppose", " (?:that|this|it|i|we)"),
    Frame("^", "hi hello hey", r"(?= ?,)| (?:i|can|could|there)"),
    Frame(r"\b", "maybe perhaps", r" \w+"),
    Frame(r"\b(?:i|we) ", "just simply", " (?:need|want)"),
)  # fmt: skip
"""Any of a frame's words can stand for any other."""

ADDITIONS = (
    # Wanting
    Frame(rf"{_CLAUSE}(?:i|we) ", "really just actually do", "(?:need|want|wish)"),
    Frame(r"\b(?:all|everything|what) (?:i|we) ", "really actually", "(?:need|want)(?:ed)?"),
    Frame(r"\b(?:i|we)(?: would| ?['’]d) ", "really just actually", "(?:like|prefer|love)"),
    Frame(r"\b(?:i|we)(?: am| are| ?['’]m| ?['’]re) ", "currently actually just really", "(?:looking|searching|trying|hoping|interested)"),
    Frame(r"\b(?:i|we)(?: am| are| ?['’]m| ?['’]re) ", "currently actually", "planning"),
    Frame(r"\b(?:need|want|like|for|get) ", "some", "(?:help|assistance|information|info)"),
    Frame(rf"{_CLAUSE}(?:it|the \w+) should ", "really ideally preferably", "(?:be|have|include|leave|arrive|depart)"),
    # Asking
    Frame(_CAN_YOU, "please kindly possibly perhaps maybe just", _DO),
    Frame(_CAN_YOU, "also", rf"{_TELL} (?:me )?(?:the|their|its) {_DETAIL}"),
    Frame(_CAN_I, "please just possibly", "(?:get|have|know)"),
    Frame(r"\b(?:do they|does it|do you) ", "actually perhaps possibly", "(?:have|offer|serve|know)"),
    Frame(rf"{_CLAUSE}(?:is|are) there ", "perhaps maybe possibly", "(?:an?|any|anything|another|some)"),
    Frame(r"\b(?:the|their|its) ", "exact full actual complete", "address"),
    Frame(r"\b(?:the|their|its) ", "exact actual", "(?:price|cost|(?:travel|arrival|departure) time)(?! range)"),
    Frame(rf"(?:^|{_CAN_YOU}|\bplease )find ", "me", "(?:an?|some|something|another)(?!.* me\\b)"),
    Frame(rf"(?:{_CAN_YOU}|\bplease )help ", "me", "(?:find|with)(?!.* me\\b)"),
    # Answering
    Frame(rf"{_THAT} ", "really actually", rf"(?:(?:sounds|seems|looks) (?:good|great|nice|perfect|fine|like)|works)"),
    Frame(rf"(?:{_THAT}(?: is| ?['’]s| would be| will be)|\b(?:sounds|seems|looks)) ", "really very pretty quite", "(?:good|nice)"),
    Frame(rf"(?:{_THAT}(?: is| ?['’]s| would be| will be)|\b(?:sounds|seems|looks)) ", "just really", "(?:great|perfect|wonderful)"),
    Frame(rf"(?:{_THAT}(?: is| ?['’]s| would be| will be)|\b(?:sounds|seems|looks)) ", "just perfectly totally", "fine"),
    Frame(rf"{_THAT}(?: is| ?['’]s) ", "perfectly totally quite", _RIGHT),
    Frame(rf"{_THAT}(?: is| ?['’]s| was) ", "really actually basically", "(?:all|everything)"),
    Frame(r"\bfor your ", "kind generous valuable", "(?:help|assistance)"),
    Frame(r"\bi (?:think|believe|guess) ", "that", "(?:i|we|it)"),
    # Opening a sentence
    Frame("^", "so and", r"(?:what|where|when|which|how|is|are|does|do) (?=.*\?)\w+"),
    Frame("^", "so and hey", rf"{_CAN_YOU}\w+|{_CAN_I}\w+"),
    Frame("^", "so well oh", r"i(?: need| want| would| am| ?['’][dm])"),
    Frame("^", "oh well", rf"that(?: is| ?['’]s| sounds| works| will| would)|sounds {_FINE}"),
    Frame("^", "oh", r"(?:yes|yeah|ok|okay|great|perfect)(?= ?,)"),
    Frame("^", "please just", rf"{_DO} (?:me|an?|the|it|for|some)"),
    # Closing a request
    Frame(rf"(?:{_CAN_YOU}{_DO}|{_CAN_I}(?:get|have)|{_I_WOULD}like|\bi need|^{_DO}|^what is (?:the|their) {_DETAIL})\b[^,.!?]{{0,80}}?(?<=\w)", "please", _END),
)  # fmt: skip
"""Any of a frame's words can go where its contexts meet."""
