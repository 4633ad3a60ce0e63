"""English words by what they do for a label."""

from collections.abc import Collection

from reparley.dialogue.spoken.dates import MONTHS, WEEKDAYS
from reparley.dialogue.spoken.numbers import NUMBER_WORDS


def word_set(words: str) -> frozenset[str]:
    """The words of a block of text, for lists that are easier to read that way."""
    return frozenset(words.split())


NEGATIONS = word_set("""
    no not nope nah never none nothing nobody nowhere neither nor without cannot cant dont doesnt didnt wont isnt
    arent wasnt wouldnt couldnt shouldnt havent aint hardly barely non except unless instead rather but however
    cancel wrong incorrect bad terrible awful hate dislike sorry unfortunately
""")
QUANTITIES = NUMBER_WORDS | word_set("""
    first second third fourth fifth last once twice single double triple couple pair both half quarter dozen all
    any anything anywhere anytime whatever whichever either each every few several many much more most less least
    only alone myself another other others else different same again too enough extra
""")
ROLES = word_set("""
    from to by at on in into for of off out up with after before until till between near around about via through
    towards over under above below within during since or back round way leave leaves leaving depart departs
    departing departure arrive arrives arriving arrival return returns returning go going goes head heading start
    starting end ending check pick pickup drop dropoff stay staying people person persons guests adults children
    kids passengers tickets ticket seats seat rooms room nights days stars star beds bedrooms baths bathrooms
    there headed destination origin
""")
TIME_WORDS = frozenset(WEEKDAYS + MONTHS) | word_set("""
    today tonight tomorrow yesterday morning afternoon evening night noon midnight day week weekend month year
    next now later earlier early late earliest latest soon pm breakfast brunch lunch dinner
""")
ANSWERS = word_set("""
    yes yeah yea yep yup sure ok okay alright right correct exactly absolutely definitely certainly indeed
    good great fine perfect excellent wonderful awesome nice works work love agree confirm confirmed
    thanks thank grateful appreciate appreciated bye goodbye
""")
TRUTH_VALUES = word_set("yes no true false")
"""What a slot holds that is only on or off."""
MODALS = word_set("can could would will may")
"""Those that open a polite request."""

AUXILIARIES = word_set("am is are was were do does did can could would will shall should may has have")
QUESTIONS = word_set("what whats which where when who whom whose why how whether if")
TASKS = word_set("""
    book booking booked reserve reservation reservations buy purchase order schedule rent play send pay transfer
    find search change address phone number price cost free cheap expensive direct nonstop mind matter care
""")

MEANINGFUL = NEGATIONS | QUANTITIES | ROLES | TIME_WORDS | ANSWERS | QUESTIONS | TASKS
"""Words that can carry a label by themselves. No edit may remove one or bring one in."""

FILLERS = word_set("the please really actually well oh hi hello hey so also kindly quite very um uh hmm")
"""Words that carry no label in any sentence of more than two words."""

PLAIN = FILLERS | word_set("""
    a an i me my we us our you your it its they them their that this these those some and then just
    is are was were be been being am do does did have has had can could would will shall should might must
    want wanted wanting need needed needs wish hope hoping like looking look trying try get getting make
    help helping assist assistance tell know give provide let see think guess believe wonder wondering able
    sounds sound seems seem looks possible possibly maybe perhaps something someone thing things information info
    details lot such as
""")
"""Words that frame a request or an intent without saying which it is."""

PLAIN_CHINESE = frozenset("我你您请帮让问想需要能可以不好吗了告诉麻烦打扰谢")
"""The characters of such words in Chinese."""


def negates(pieces: Collection[str]) -> bool:
    """Whether there is a negation among a text's pieces, of which "don't" leaves a "t"."""
    return "t" in pieces or not NEGATIONS.isdisjoint(pieces)
