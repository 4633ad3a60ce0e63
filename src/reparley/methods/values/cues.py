"""English words that speak of a value without naming it, and so tie it to the text around it."""

from reparley.dialogue.kinds import STREET_WORDS
from reparley.dialogue.lexicon import MEANINGFUL, PLAIN, word_set
from reparley.dialogue.spoken.dates import MONTHS, WEEKDAYS

_PRICES = """price prices priced pricey pricy cost costs costly budget money afford affordable inexpensive cheaper
    cheapest cheaply moderately reasonable reasonably fancy upscale luxury luxurious splurge nicer
    mid middle average range"""

ABOUT_SLOT = {
    "area": word_set("area areas side part near nearby close closest nearest distance downtown central center far"),
    "pricerange": word_set(_PRICES),
    "food": word_set("food foods cuisine cuisines serve serves serving dishes"),
    "parking": word_set("parking park car amenities"),
    "internet": word_set("internet wifi wi wireless amenities"),
    "stars": word_set("star stars rating rated ratings unrated"),
    "entrancefee": word_set("fee fees free entrance admission cost costs price charge pounds gbp"),
    "price": word_set("price prices cost costs fee fare total pounds pound gbp cheapest cheaper"),
    "duration": word_set("minutes minute mins hour hours long duration fastest quickest shortest"),
}
"""Words that show a dialogue to be talking about a column of the database."""

IN_OTHER_WORDS = [
    (word_set(values), word_set(cues))
    for values, cues in [
        (
            "cheap inexpensive moderate expensive veryexpensive pricey ultrahighend",
            """cheaper cheapest cheaply pricey pricy costly budget money afford affordable inexpensive reasonable
            reasonably fancy upscale luxury luxurious splurge nicer lower higher mid middle average economical
            intermediate lavish broke bargain special expense best""",
        ),
        ("centre", "downtown central centrally middle heart"),
        ("centre north south east west", "outskirts northern southern eastern western"),
        (
            "music sports theater",
            "concert concerts gig band show theater game games match matches team play sport sporting",
        ),
        ("pool regular luxury", "shared share sharing cheap cheapest fancy style"),
        ("compact standard fullsize hatchback sedan suv", "small smaller medium intermediate large larger big"),
        ("economy premiumeconomy business firstclass economyextra flexible", "cheap cheapest budget upgrade"),
        ("tv kitchenspeaker bedroomspeaker kitchen livingroom patio", "television speakers cooking bed"),
        (
            "gynecologist entspecialist ophthalmologist generalpractitioner dermatologist",
            "skin rash eye eyes vision ear ears nose throat pregnant pregnancy women",
        ),
        ("psychologist psychiatrist familycounselor", "family marriage counseling medication"),
        ("rock", "roll"),
        ("christmas", "festive holiday holidays"),
        ("comedy horror romance thriller", "laugh laughs funny scary scared romantic"),
    ]
]
"""Values, folded, and words that would contradict the text if those values changed."""

DISHES = word_set("""
    pizza pasta spaghetti lasagna sushi ramen noodles dumplings taco tacos burrito burritos curry naan tandoori
    spicy burger burgers steak chicken fish chips kebab tapas paella goulash schnitzel kimchi pho baguette croissant
""")
"""Words that tie a dialogue to its cuisine."""

EVENT_KINDS = word_set("game games match matches concert concerts gig")
"""Nouns that fit some categories only: a baseball game, a jazz concert."""

SOUND_ALIKES = {"2": ("to", "too"), "4": ("for", "fore"), "8": ("ate",)}

COMPARATIVE = word_set("short shorter shortest quick quicker quickest fast faster fastest longer cheap cheapest")
"""Words that judge a figure, and might not fit another."""

COMPARING = word_set("less cheaper cheapest pricier costlier higher lower than")

AMBIGUOUS = word_set("""
    regular standard pool park business economy country pop rock family action adventure music sports drama play
    house hotel restaurant place world english international general traditional light modern soul metal war
    crime mystery history first compact checking luxury centre free creative unusual fusion ask
""")
"""Values that are also everyday words, so that only a label can vouch for a mention."""

HEADS = word_set("""
    restaurant cafe bistro kitchen hotel inn suites lodge guesthouse resort apartments station airport terminal
    salon barbershop cinema cinemas theater theatre museum gallery park church college stadium arena hall center
    centre clinic dental club house
""")
"""Nouns that say what a named place is."""

LANDMARKS = word_set("church gallery park pool stadium airport station college museum cafe club")
"""Those by which a speaker may refer back to a name: "the gallery"."""
HUBS = word_set("airport station terminal")
AFTER_A_PLACE = HUBS | word_set("area region city town vicinity train bus flight")
"""Nouns that own the article before a place: "the Fresno area", but "the District of Columbia"."""

COMMON = (
    PLAIN
    | MEANINGFUL
    | HEADS
    | STREET_WORDS
    | word_set("""
        or here city town food guest bar new time place event appointment movie song international airlines
        bus train taxi flight class speaker bed apartment car home area visit doctor
    """)
)
"""Words of a name that do not, by themselves, point to it."""

UNITS = word_set("""
    people persons guests adults passengers travelers travellers riders tickets seats rooms nights days
""")
MEASURES = UNITS | word_set("minutes minute mins pounds pound gbp star stars night")
COMPANY = word_set("""
    both couple pair wife husband spouse partner girlfriend boyfriend friend myself plus including each double
    companion son daughter mom mother dad father sister brother week weekend
""")
"""Words from which a count can be worked out: "two, my wife and I"."""

PARTY = word_set("wife husband spouse partner girlfriend boyfriend fiance fiancee anniversary honeymoon alone solo")
"""Those that say how many are coming wherever they stand."""

PARTS_OF_DAY = word_set("""
    morning afternoon evening night tonight breakfast brunch lunch dinner supper early late overnight wake
""")
CALENDAR = frozenset(WEEKDAYS + MONTHS) - {"may"} | word_set("tomorrow tonight yesterday weekend weekday weekends")
RESULT_SET = word_set("""
    only both all other others rest each every most none any ones either neither except hourly rated highest
""")
"""Words with which the system says something of all its results."""

FEMALE = word_set("she her hers sister mom mother wife daughter aunt girlfriend niece grandma mrs ms")
MALE = word_set("he him his brother dad father husband son uncle boyfriend nephew grandpa mr")
