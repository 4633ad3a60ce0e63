from itertools import islice
from random import Random

from msgspec.structs import replace

from builders import DOMAIN, dialogue, spanned, system, texts
from reparley import Corpus, augment, check, read
from reparley.demo.corpus import demo_corpus
from reparley.dialogue.continuity import find_breaks
from reparley.dialogue.inventory import Inventory
from reparley.dialogue.model import Act, Call, State, Turn
from reparley.dialogue.source import Source
from reparley.methods.borrowing.script import Script
from reparley.methods.recombine import Recombine
from reparley.methods.recombine.filling import Filler, Path
from reparley.methods.recombine.pairs import pairs_of
from reparley.methods.recombine.template import Template
from reparley.methods.values.catalogue import Catalogue


def search(id, city, hotel, opening, offer, ask=("What is the address?", "address")):
    row = {
        "city": city,
        "hotel_name": hotel,
        "address": f"{len(hotel)} {city} Road",
        "phone": f"555-01{len(hotel)}0",
    }
    offered = system(offer.format(f"[{hotel}](hotel_name)"))
    call = Call("Find", DOMAIN, {"city": city}, (row,))
    (text, slot), held = ask, (State(DOMAIN, {"city": (city,)}),)
    return dialogue(
        opening.format(f"[{city}](city)"),
        replace(offered, acts=(replace(offered.acts[0], name="offer"),), calls=(call,)),
        Turn("user", text, acts=(Act("request", DOMAIN, slot, (), ()),), states=held),
        system(f"It is [{row[slot]}]({slot})."),
        Turn("user", f"Thanks, {id}.", acts=(Act("thank_you", DOMAIN, "", (), ()),), states=held),
        Turn("system", "Goodbye."),
        id=id,
    )


FIRST = search("Ann", "Oslo", "Quillon", "A room in {}.", "Try {}.")
SECOND = search("Bob", "Bergen", "Zephyr Arms", "Find me a bed in {}!", "I like {}.", ("Their number?", "phone"))


def recombined(corpus, copies=10, **settings):
    return list(augment(corpus, recipe=[Recombine(**settings)], copies=copies, originals=False))


def test_borrowed_pairs_speak_of_the_sources_results():
    made = [copy for copy in recombined([FIRST, SECOND], new_values=False) if copy.origin.source == "Ann"]
    copy = next(copy for copy in made if "Their number?" in texts(copy))
    assert texts(copy)[1:4] == ("I like Quillon.", "Their number?", "It is 555-0170.")
    assert copy.turns[1].calls == FIRST.turns[1].calls
    assert spanned(copy.turns[3]) == ["555-0170"]
    assert copy.origin.donors == ("Bob",)
    assert "Find me a bed in Oslo!" in {copy.turns[0].text for copy in made}
    assert not any("Bergen" in text or "Zephyr" in text for copy in made for text in texts(copy))


def test_held_out_dialogues_give_no_pairs():
    made = recombined([FIRST, replace(SECOND, held_out=True)], new_values=False)
    assert [copy.id for copy in made] == ["Bob"]


def test_a_value_in_other_words_is_not_given_another():
    def fare(id, text, level):
        turn = replace(Turn("user", text), acts=(Act("inform", DOMAIN, "price_range", (level,), (level,)),))
        return dialogue(turn, Turn("system", "Right."), id=id)

    assert (
        recombined([fare("a", "Nothing fancy.", "cheap"), fare("b", "Spoil me.", "dear")], new_values=False) == []
    )


def test_a_dialogues_own_pairs_restore_it():
    demo, inventory = demo_corpus(), Inventory(demo_corpus().schema)
    for source in demo:
        inventory.add(source)
    filled = 0
    for source in demo:
        script = Script(Source(source, demo.schema))
        pairs, path = pairs_of(script), Path()
        filler = Filler(pairs)
        for pair in pairs:
            lent = pair.may_be_lent and filler.borrow(path, Template(pair, Catalogue(inventory)), Random(0))
            path = filler.keep(path, pair)
            filled += bool(lent) and lent.turns == path.turns
        assert path.turns == script.turns
    assert filled > 100


def test_copies_of_the_demo_are_whole():
    demo = demo_corpus()
    made = recombined(demo, copies=3)
    assert check(Corpus.of(made, demo.schema)).faults == []
    known = {source.id: {found[1:] for found in find_breaks(source)} for source in demo}
    assert all({found[1:] for found in find_breaks(copy)} <= known[copy.origin.source] for copy in made)
    assert sum(bool(copy.origin.donors) for copy in made) > 20


def test_ten_real_dialogues_give_a_hundred(corpora):
    whole = read(corpora / "sgd/train/dialogues_001.json")
    made = recombined(Corpus.of(islice(whole, 10), whole.schema), copies=12)
    assert len({texts(copy) for copy in made}) >= 100
    assert sum(bool(copy.origin.donors) for copy in made) >= len(made) / 2


def test_an_aside_is_neither_lent_nor_cut_off_from_its_answer():
    chatty = search("Cy", "Tromso", "Nordlys", "My wife wants a room in {}.", "Your wife will love {}.")
    made = recombined([FIRST, chatty], copies=20, new_values=False)
    assert any(copy.origin.source == "Cy" for copy in made)
    for copy in made:
        opening, offer = ("wife" in text for text in texts(copy)[:2])
        assert opening >= offer
        assert not opening or copy.origin.source == "Cy"


def test_a_yes_follows_a_question():
    asking = search("Cy", "Tromso", "Nordlys", "Can you find a room in {}?", "Yes, I can. Try {}.")
    made = [texts(copy) for copy in recombined([FIRST, asking], copies=20, new_values=False)]
    openings = [said[0] for said in made if said[1].startswith("Yes")]
    assert openings
    assert all(opening.endswith("?") for opening in openings)
