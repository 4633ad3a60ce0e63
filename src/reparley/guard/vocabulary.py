"""English as the guard on meaning knows it. In a table, `|` parts groups of words that may swap."""

import re

from reparley.dialogue.lexicon import AUXILIARIES, TIME_WORDS, word_set


def _groups(table: str) -> dict[str, str]:
    """Word → the first word of its group."""
    return {word: group.split()[0] for group in table.split("|") for word in group.split()}


CONTRACTED = {"can't": "can not", "cannot": "can not", "won't": "will not", "let's": "let us", "lets": "let us"}
CONTRACTED |= {"thats": "that is", "whats": "what is", "im": "i am", "ok": "okay"}
CLITICS = {"m": "am", "re": "are", "s": "is", "ll": "will", "d": "would", "ve": "have"}

IDIOMS = [
    (re.compile(rf"(?<!\S)(?:{phrases})(?!\S)"), word)
    for word, phrases in {
        "want": "would (?:also |really |just )?(?:like|love|prefer)|(?<!you )have to|am interested in",
        "find": "look(?:ing)? (?:for|up)",
        "know": "(?:tell|give|show|get) (?:me|us)|provide me with|let me know|find out",
        "now": "right (?:now|away)|at (?:this|the) (?:time|moment|point)|for (?:now|the moment)",
        "also": "as well",
        "really": "(?:very|so) much|a lot(?= [.,!]| for|$)",
        "that is all": "(?:that|this) (?:is|(?:will|would|should) be) (?:about )?it",
        "good": "(?<!i )(?<!you )(?:will|would) do|(?<=i )(?:like|love)(?= that| it| this)"
        "|all (?:right|correct|good)",
        "whatever": "(?:^|(?<=[.,!] ))any(?:thing)?|any(?:thing)?(?= is| will| would| of)",
        "check-in": "check(?:s|ing)? in|checkin",
        "check-out": "check(?:s|ing)? out|checkout",
        "duration": "travel times?|time of travel",
        "how-much": "how much",
        "how-many": "how many",
        "what-about": "(?:what|how) about",
        "no , thank": "no thanks?",
        "please": "go ahead(?: and)?",
        "let": "let us",
        "nearby": "close by",
        "wifi": "wi fi",
    }.items()
]
"""Phrases that are read as other words."""

_CUES = {
    "time": "|".join(TIME_WORDS - {"now", "may"}) + "| dinner supper",
    "negation": """
        not never none nothing nobody nowhere neither nor without non no nope nah | hardly barely | except unless
        | instead rather | but however although though | cancel | wrong incorrect mistake
        | bad terrible awful hate dislike | sorry unfortunately""",
    "number": """
        first | second | third | fourth | fifth | last | once | twice | single | double | triple | couple pair
        | both | half | quarter | dozen | each every per | few several | less fewer | least | most | alone myself
        | one | another other others else different alternative alternatives more further additional extra | same
        | again | all everything | anywhere anytime whatever whichever either | too | enough""",
    "answer": """
        yes yeah yea ya yep yup sure absolutely definitely certainly indeed
        | good great fine perfect excellent wonderful awesome amazing nice fantastic super lovely works work suits
        right correct exactly true okay alright | agree | confirm confirmed
        | thanks thank thx cheers grateful thankful appreciate appreciated | bye goodbye""",
    "question": "where | when | who whom whose | why | how | how-much | how-many | what-about | what which",
    "request": """
        book booking booked reserve reserved reservation reservations | buy buying purchase purchasing
        | order | schedule | rent rental renting hire | play | watch | send transfer | pay payment
        | change switch | address addresses | phone telephone | postcode zip postal
        | price prices cost costs fare fee | free | cheap cheaper inexpensive | expensive pricey costly
        | direct nonstop | mind matter care preference | reference""",
    "role": """
        leave leaves leaving depart departs departing departure | arrive arrives arriving arrival
        | return returns returning back | before | after | until till | between | near nearby close
        | under below | above | round | start starts starting begin begins beginning | end ends ending
        | pick picking pickup | drop dropping dropoff | check-in | check-out""",
}
CUES = {word: (kind, idea) for kind, table in _CUES.items() for word, idea in _groups(table).items()}
"""Words that can carry a label by themselves → the kind of cue, and the idea that it stands for."""

PREPOSITIONS = _groups("""
    from | to into towards | by before | after past | until till | than | between | of | with
    | around about approximately | near | under below | over above | not no
""")
"""Those that give the value after them its role."""

UNITS = _groups("""
    people person persons guests guest passengers passenger | adults adult | children kids child | tickets ticket
    | seats seat | rooms room | nights night | days day | stars star | beds bed bedroom bedrooms
    | baths bath bathroom bathrooms | dollars dollar bucks | pounds | minutes | hours hour | bags bag
""")

EQUIVALENTS = UNITS | _groups("""
    help helping assist assistance aid support | information info details | think believe guess suppose reckon
    | find finding search searching seek seeking locate | go going travel traveling travelling head heading
    | give provide supply | recommend suggest | recommendation recommendations suggestion suggestions
    | choose select | option options choice choices | called named | located situated | total overall
    | movie movies film films | song songs tune track | taxi cab | car vehicle | apartment flat | trip journey
    | place places spot | restaurant restaurants eatery | food cuisine | doctor physician | alcohol liquor
    | town city | centre center | game match | allow allows allowed permit permits permitted
    | serve serves offer offers | specific particular certain | hello hi hey | we us our
    | he him his | she her | try trying | show display
    | sounds sound seems seem looks | maybe perhaps possibly | big large | small little bit | near nearest closest
    | requirements criteria | include includes included including | attraction attractions sights | kind type sort
""")
"""Everyday words of substance that mean the same in a request."""

SYNONYMS = _groups("""
    book reserve booked reserved | booking reservation bookings reservations | buy purchase buying purchasing
    | rent hire | leave depart leaves departs leaving departing | start begin starts begins starting beginning
    | go travel going traveling travelling | help assist assistance | think believe guess | recommend suggest
    | recommendation suggestion recommendations suggestions | choose select | option choice options choices
    | called named | located situated | total overall | phone telephone | price cost prices costs
    | information info | movie film movies films | taxi cab | apartment flat | trip journey | town city
    | centre center | doctor physician | alcohol liquor | food cuisine | bath bathroom baths bathrooms
    | allow permit allows permits allowed permitted | specific particular | maybe perhaps | big large
    | kind type sort | right correct | until till | bye goodbye
""")
"""Those of the words above that can take each other's place with no other change to a sentence."""

WANTING = word_set("want wants wanted wanting need needs needed needing wish require required necessary prefer")
FRAMING = (
    WANTING
    | AUXILIARIES
    | word_set("""
        a an the some any i me my you your it its they them their that this these those there here be being been
        had must might get getting receive take know let and or if whether then so also just simply only really
        very quite actually please kindly well oh um uh now
        of for to in on at with about from by into up out as something anything
        ! ? . , ;
    """)
)
"""Words that may come and go."""

DISPENSABLE = word_set(
    "find go hello sounds think maybe try make see able possible much many still yet he she past"
)
"""Words of substance that may go, but not come."""

HINTS = word_set("me just only any anything")
"""Framing words that can be all the evidence for a value: "just me", "any is fine"."""
