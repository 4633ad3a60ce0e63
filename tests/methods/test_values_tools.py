import json
import re
from datetime import date

import pytest
from msgspec.structs import replace

import reparley
from benchmarks.audit import chat as audit
from chats import ORDER, STRING, call, chat, load, prompt, reply, save, tool, user
from reparley.dialogue.kinds import cities
from reparley.dialogue.names import find_names, find_periods
from reparley.dialogue.source import Source
from reparley.guard.tools import reject_tools
from reparley.methods.values import Values

COMPANIES = {"Bank of America": "BAC", "Oracle": "ORCL", "Starbucks": "SBUX", "Apple": "AAPL", "Ford": "F"}


@pytest.fixture
def copies(tmp_path):
    """The copies of the first of some records, each of which the audit finds right."""

    def run(record, *others, values=None, keep=()):
        source = save(tmp_path / "in.jsonl", record, *others)
        made = reparley.augment(source, copies=8, recipe=[Values(keep=keep)], values=values, originals=False)
        if not (own := [d for d in made if d.origin.source == "1"]):
            return []
        reparley.write(own, tmp_path / "out.jsonl", "chat", force=True)
        found = load(tmp_path / "out.jsonl")
        assert [fault for copy in found for fault in audit.faults(record, copy)] == []
        return found

    return run


def said(record):
    return [audit.text(message) for message in record["messages"] if message["role"] in ("user", "assistant")]


def cells(record):
    return {leaf.slot: leaf.value for leaf in audit.leaves(record)}


def quote(company, symbol, *more, text="What does {} trade at?", **arguments):
    return chat(user(text.format(company)), call("quote", {"symbol": symbol, **arguments}, *more))


QUOTES = [quote(*pair) for pair in COMPANIES.items()]


def test_the_email_the_ids_and_the_greeting_follow_the_name(copies):
    found = copies(ORDER)
    assert len(found) == 8
    for copy in found:
        now = cells(copy)
        first, last = now["name"].split()
        assert re.fullmatch(rf"{first}\.{last}88@example\.(com|org|net)", now["email"], re.IGNORECASE)
        assert re.fullmatch(rf"{first}_{last}_\d{{4}}".lower(), now["user_id"])
        assert f"Thanks, {first}!" in said(copy)[2]
        assert f"ending in {now['last4']} and text (617) {now['phone'][-8:]}" in said(copy)[2]
        assert f"credit_card_{now['last4']}" in copy["messages"][3]["content"]
        assert not re.search("(?i)alex.miller|88 Maple|0032109|432-9876", json.dumps(copy))


def test_initials_and_accents_in_ids_follow_too(copies):
    record = chat(
        user("I am José García, jgarcia@mail.com"),
        call("find", {"email": "jgarcia@mail.com"}, {"full_name": "José García", "user_id": "jose_g_7"}),
    )
    for now in map(cells, copies(record) or pytest.fail("no copy")):
        first, last = now["full_name"].lower().split()
        assert (now["email"].split("@")[0], now["user_id"]) == (first[0] + last, f"{first}_{last[0]}_7")


def test_a_slot_can_be_kept(copies):
    assert {cells(copy)["address1"] for copy in copies(ORDER, keep=("move.address1",))} == {"88 Maple Ave"}


def test_a_name_and_its_code_are_replaced_by_another_pair_of_the_corpus(copies):
    found = copies(quote("Starbucks", "SBUX", text="What is Starbucks' stock at?"), *QUOTES)
    others = {(f"What is {name}'s stock at?", code) for name, code in COMPANIES.items() if code != "SBUX"}
    assert {(said(copy)[0], cells(copy)["symbol"]) for copy in found} == others


def test_a_period_is_learnt_from_repeats_and_not_from_contradictions(copies):
    pairs = [("month", "1mo"), ("week", "5d"), ("year", "1y"), ("year", "ytd")]
    records = [chat(user(f"Sales for last {unit}?"), call("sales", {"period": code})) for unit, code in pairs]
    found = copies(chat(user("Show last month"), call("sales", {"period": "1mo"})), *records, *records)
    assert [(said(copy)[0], cells(copy)["period"]) for copy in found] == [("Show last week", "5d")]


@pytest.mark.parametrize(
    "content",
    [
        ("v.csv", "Spoken;Symbol\nNvidia;NVDA\n"),
        ("v.csv", "slot,value,spoken\nsymbol,NVDA,Nvidia\n"),
        ("v.yaml", "symbol:\n- {value: NVDA, spoken: Nvidia}\n"),
        ("v.json", '{"quote": [{"symbol": "NVDA", "spoken": "Nvidia"}]}'),
    ],
)
def test_linked_rows_are_taken_from_the_users_file(copies, tmp_path, content):
    (path := tmp_path / content[0]).write_text(content[1])
    (copy,) = copies(*QUOTES, values=path)
    assert (said(copy)[0], cells(copy)["symbol"]) == ("What does Nvidia trade at?", "NVDA")


def test_a_row_brings_its_own_cells_and_totals_follow(copies):
    record = chat(
        user("Order a Trail Pack for me"),
        call("order", {"items": [{"product": "Trail Pack"}]}, {"sku": "TP-100", "price": 59.0, "total": 118.0}),
        reply("A pair at $59.00 each: $118.00."),
    )
    (copy,) = copies(record, values={"order": [{"product": "Alpine Tent", "sku": "AT-7", "price": 80.25}]})
    assert said(copy)[::2] == ["Order an Alpine Tent for me", "A pair at $80.25 each: $160.50."]
    assert cells(copy) == {"product": "Alpine Tent", "sku": "AT-7", "price": 80.25, "total": 160.5}


@pytest.mark.parametrize(("is_the_items", "names"), [(False, {"Alpine Tent"}), (True, {"Trail Pack"})])
def test_only_its_own_address_keeps_an_item_from_being_renamed(copies, is_the_items, names):
    item, address = {"product_name": "Trail Pack"}, {"address": {"country": "USA"}}
    order = {"items": [item | address]} if is_the_items else {"items": [item]} | address
    record = chat(user("Where is order W1234567?"), call("get_order", {"order_id": "W1234567"}, order))
    assert {
        cells(copy)["product_name"] for copy in copies(record, values={"product_name": ["Alpine Tent"]})
    } == names


@pytest.mark.parametrize(("measure", "names"), [("some", {"Alpine Tent"}), ("a pair of", {"Trail Shoes"})])
def test_what_comes_in_pairs_keeps_its_name(copies, measure, names):
    record = chat(
        user(f"Add {measure} Trail Shoes to order W1234567"),
        call("add", {"order_id": "W1234567", "product": "Trail Shoes"}),
    )
    assert {cells(copy)["product"] for copy in copies(record, values={"product": ["Alpine Tent"]})} == names


def test_a_given_name_for_a_person_is_used_in_greetings_and_addresses_too(copies):
    for copy in copies(ORDER, values={"name": ["Priya Raman"]}) or pytest.fail("no copy"):
        assert cells(copy)["name"] == "Priya Raman"
        assert cells(copy)["email"].startswith("priya.raman")
        assert any(text.startswith("Thanks, Priya!") for text in said(copy))


def test_rows_keep_the_order_of_figures_that_are_compared(copies):
    record = chat(
        user("Which costs less, Trail Pack or Sun Hat?"),
        call("price", {"product": "Trail Pack"}, {"price": 60}),
        call("price", {"product": "Sun Hat"}, {"price": 20}, id="c2"),
        reply("Sun Hat does."),
    )
    rows = [{"product": name, "price": n} for name, n in (("Tent", 90), ("Mug", 5), ("Stove", 70), ("Cap", 9))]
    for copy in copies(record, values={"price": rows}) or pytest.fail("no copy"):
        first, second = (leaf.value for leaf in audit.leaves(copy) if leaf.slot == "price")
        assert first > second


def test_dates_times_and_counts_move_within_the_schema(copies):
    record = chat(
        prompt("Today is 2025-03-03."),
        user("A table for four tomorrow at 7:30 pm, please."),
        call("reserve", {"start": "2025-03-04T19:30:00", "party_size": 4}, {"status": "confirmed"}),
        reply("Booked for 4 people on March 4th at 7:30 pm."),
        tools=[tool("reserve", party_size={"type": "integer", "maximum": 5})],
    )
    for copy in copies(record) or pytest.fail("no copy"):
        start, size = cells(copy)["start"], cells(copy)["party_size"]
        day, hour = date.fromisoformat(start[:10]), int(start[11:13])
        assert day > date(2025, 3, 4)
        assert size in (2, 3, 5)
        assert re.fullmatch(
            rf"Booked for {size} people on March {day.day}\w\w at {hour - 12}(:{start[14:16]})? pm\.", said(copy)[2]
        )


def test_an_enum_gives_way_to_another_member(copies):
    record = chat(
        user("Play some jazz"),
        call("play", {"genre": "jazz"}),
        tools=[tool("play", genre={"enum": ["jazz", "techno", "off"]})],
    )
    assert [(said(copy)[0], cells(copy)) for copy in copies(record)] == [("Play some techno", {"genre": "techno"})]


def test_a_place_that_a_tool_reported_on_becomes_a_made_up_one(copies):
    record = chat(
        user("Weather in Paris?"), call("weather", {"city": "Paris"}, {"degrees": 18}), reply("It is 18 in Paris.")
    )
    towns = {cells(copy)["city"] for copy in copies(record)}
    assert len(towns) > 4
    assert towns.isdisjoint(cities())


def test_a_business_changes_whole_or_not_at_all(copies):
    row = {"restaurant_name": "Sino Garden", "address": "377 Santana Road", "phone": "408-247-8880"}
    asking = (user("Somewhere to eat?"), call("find", {}, [row]))
    for now in map(cells, copies(chat(*asking, reply("Try Sino Garden."))) or pytest.fail("no copy")):
        assert all(now[slot] != row[slot] for slot in row)
    assert copies(chat(*asking, reply("Try Sino, on 408-247-8880."))) == []


STAYING = {
    "a tool gave a fact about it": quote("Oracle", "ORCL", {"price": 171.2}),
    "the reply gives a fact about it": chat(
        quote("Oracle", "ORCL")["messages"], reply("Oracle is based in Austin.")
    ),
    "the user names its exchange": quote("Oracle", "ORCL", text="Quote {} on the NYSE"),
    "another argument rests on it": chat(
        user("Weather in Paris?"), call("weather", {"city": "Paris", "country": "FR"})
    ),
    "it is abbreviated too": chat(user("Weather in San Jose? I love sj"), call("weather", {"city": "San Jose"})),
    "an id is given in part": chat(
        user("It is #W123456, or starts with 123"), call("get", {"order_id": "#W123456"})
    ),
    "an id is an amount too": chat(user("Order 4500, for $4500"), call("get", {"order_id": "4500"})),
    "the system prompt has it": chat(
        prompt("Order 88213 is lost."), user("Order 88213?"), call("get", {"order_id": "88213"})
    ),
    "a total rests on it": chat(user("Buy 3 tickets"), call("buy", {"tickets": 3}, {"total": 90})),
    "nobody knows what day it is": chat(user("Book tomorrow"), call("book", {"date": "2025-03-04"})),
    "the reasoning has it": chat(
        user("Weather in Paris?"), [call("weather", {"city": "Paris"})[0] | {"reasoning_content": "Paris, then."}]
    ),
    "a picture may show it": chat(
        [{"role": "user", "content": [{"type": "text", "text": "Order 88213"}, {"type": "image_url"}]}],
        call("get", {"order_id": "88213"}),
    ),
    "it is described": quote("Oracle", "ORCL", text="Quote {}, the database maker"),
    "an age rests on it": chat(user("Born March 3, 1990"), call("ask", {"born": "1990-03-03"}, {"age": 35})),
    "no other is in its script": chat(user("北京的天气"), call("weather", {"city": "北京"})),
    "no call is made": chat(user("Quote Oracle"), reply("I cannot.")),
}


@pytest.mark.parametrize("record", STAYING.values(), ids=STAYING)
def test_a_value_stays_when(copies, record):
    assert copies(record, *QUOTES) == []


def test_names_and_periods_are_found_without_labels():
    text = "Can AT&T or Bank of America beat 3M since the start of this year? Thanks. I asked last Friday."
    assert [word.text for word in find_names(text)] == ["AT&T", "Bank of America", "3M"]
    assert [word.text for word in find_periods(text)] == ["the start of this year", "last Friday"]


@pytest.mark.parametrize(
    ("text", "arguments", "reason"),
    [
        ("From Rome to Bern", {"a": "Rome", "b": "Bern"}, None),
        ("From Oslo to Bern", {"a": "Rome", "b": "Bern"}, "old value left behind"),
        ("From Oslo to Riga", {"a": "Rome", "b": "Riga"}, "value no longer spoken"),
        ("From Amsterdam to Bern", {"a": "Amsterdam", "b": "Bern"}, "argument outside schema"),
        ("From 7 to Bern", {"a": 7, "b": "Bern"}, "call changed shape"),
    ],
)
def test_the_guard_compares_calls_with_words(tmp_path, text, arguments, reason):
    tools = [tool("go", a=STRING | {"maxLength": 5})]
    record = chat(user("From Oslo to Bern"), call("go", {"a": "Oslo", "b": "Bern"}), tools=tools)
    (source,) = reparley.read(save(tmp_path / "in.jsonl", record))
    asking, calling = source.turns
    turns = replace(asking, text=text), replace(calling, calls=(replace(calling.calls[0], arguments=arguments),))
    assert reject_tools(Source(source, {}), replace(source, turns=turns)) == reason


@pytest.mark.parametrize(
    ("old", "new", "count", "kind"),
    [
        ("#W0032109 to", "#W0099999 to", 1, "value no longer spoken"),
        ("alex_miller_1032", "alex_miller_1", 1, "equal values differ"),
        ("#W0032109", "W1", -1, "outside schema"),
        ("Alex Miller", "Bo Miller", -1, "id does not follow the name"),
        ("alex.miller88@", "alex.miller89@", -1, "made-up address at a real domain"),
        ("a shop's", "the shop's", 1, "frame changed"),
    ],
)
def test_the_audit_finds_planted_faults(old, new, count, kind):
    assert kind in dict(audit.faults(ORDER, json.loads(json.dumps(ORDER).replace(old, new, count))))


def test_real_files_augment_with_no_fault(corpora, tmp_path):
    files = sorted((corpora / "formats" / "openai_chat").glob("*.jsonl"))
    assert files
    for file in files:
        reparley.write(reparley.augment(file, copies=2, only="values"), tmp_path / file.name)
        assert audit.main([str(file), str(tmp_path / file.name)]) == 0


@pytest.mark.parametrize(
    ("count", "answer", "changes"),
    [(4, "Added.", True), (4, "Added 4x.", False), (5, "Added (x5).", False), (12, "A dozen, done.", False)],
)
def test_a_count_stays_if_it_is_repeated_in_other_words(tmp_path, count, answer, changes):
    record = chat(user(f"Add {count} forks"), call("add", {"quantity": count}, {"ok": True}), reply(answer))
    made = reparley.augment(save(tmp_path / "in.jsonl", record), only="values", originals=False)
    assert bool([*made]) == changes


@pytest.mark.parametrize(("key", "changes"), [("id", True), ("ts", False)])
def test_a_time_stays_if_a_unix_time_may_stand_for_it(tmp_path, key, changes):
    record = chat(user("Wake me at 9:30 am"), call("alarm", {"time": "09:30"}, {key: 1741368600}))
    made = reparley.augment(save(tmp_path / "in.jsonl", record), only="values", originals=False)
    assert any("9:30" not in copy.turns[0].text for copy in made) == changes


@pytest.mark.parametrize(
    ("old", "new"),
    [("p/trail-pack", "p/alpine-tent"), ("?q=Trail+Pack", "?q=Alpine+Tent"), ("p/trail_pack", "p/alpine_tent")],
)
def test_a_link_keeps_its_way_of_joining_words(copies, old, new):
    result = {"url": f"https://shop.example/{old}"}
    record = chat(user("Order a Trail Pack for me"), call("order", {"product": "Trail Pack"}, result))
    (copy,) = copies(record, values={"product": ["Alpine Tent"]})
    assert cells(copy)["url"] == f"https://shop.example/{new}"


TENT = {"product": "Alpine Tent", "sku": "AT-7", "price": 80.25}
STOCK = chat(
    user("Any Trail Pack left?"),
    call("stock", {"product": "Trail Pack"}, {"name": "Trail Pack", "sku": "TP-100", "price": 59.0}),
)


def table(path, header="product,sku,price", row="Alpine Tent,AT-7,80.25"):
    (file := path / "values.csv").write_text(f"{header}\n{row}\n", "utf-8")
    return file


def test_a_product_is_replaced_under_whatever_key_a_tool_has_it(copies, tmp_path):
    found = {"total": 1, "hits": [{"title": "Trail Pack", "sku": "TP-100", "price": 59.0}]}
    record = chat(user("Find the Trail Pack"), call("search", {"query": "Trail Pack"}, found))
    (copy,) = copies(record, STOCK, values=table(tmp_path))
    assert cells(copy) == {
        "query": "Alpine Tent",
        "total": 1,
        "title": "Alpine Tent",
        "sku": "AT-7",
        "price": 80.25,
    }


@pytest.mark.parametrize(("refund", "new"), [(118.0, [160.5]), (50.0, [])])
def test_a_refund_follows_the_price_that_other_transcripts_give(copies, tmp_path, refund, new):
    record = chat(user("Take back my Trail Pack"), call("back", {"product": "Trail Pack"}, {"refund": refund}))
    assert [cells(copy)["refund"] for copy in copies(record, STOCK, values=table(tmp_path))] == new


@pytest.mark.parametrize(("answer", "changes"), [("It is $59.00.", True), ("Two come to $118.00.", False)])
def test_a_priced_row_stays_if_the_assistant_worked_out_a_sum(copies, tmp_path, answer, changes):
    assert bool(copies(chat(STOCK["messages"], reply(answer)), values=table(tmp_path))) == changes


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("SKU,Product,Price", 'AT-7,Alpine Tent,"$1,080.25"'),
        ("price,sku,product", "1080.25,AT-7,Alpine Tent"),
        ("sku,price,product", "AT-7,1080.25,Alpine Tent"),
        ("product;sku;price", "Alpine Tent;AT-7;1080,25"),
        ("product;sku;price", "Alpine Tent;AT-7;1.080,25 €"),
    ],
)
def test_a_table_is_read_as_spreadsheets_save_it(copies, tmp_path, header, row):
    (copy,) = copies(STOCK, values=table(tmp_path, header, row))
    assert cells(copy) == TENT | {"name": "Alpine Tent", "price": 1080.25}


def test_a_price_that_is_no_number_is_refused(copies, tmp_path):
    with pytest.raises(reparley.InputError, match="line 2: price takes a number, not 'TBD'"):
        copies(STOCK, values=table(tmp_path, row="Alpine Tent,AT-7,TBD"))


def order_of(*prices, **more):
    items = [{"product": name, "price": n} for name, n in zip(("Trail Pack", "Sun Hat"), prices, strict=True)]
    return chat(
        user("Where is order W1234567?"), call("get_order", {"order_id": "W1234567"}, {"items": items} | more)
    )


@pytest.mark.parametrize(
    "record", [order_of(59.0, 21.5, total=80.5), order_of(20.0, 40.0, total=60.0), order_of(20.0, 20.0)]
)
def test_products_that_share_a_total_or_a_price_keep_their_own_prices(copies, record):
    rows = {"Tent": 90.0, "Mug": 5.0, "Stove": 70.0, "Cap": 9.0}
    given = [{"product": name, "price": price} for name, price in rows.items()]
    before = json.loads(record["messages"][-1]["content"])
    rows |= {item["product"]: item["price"] for item in before["items"]}
    for copy in copies(record, values={"get_order": given}) or pytest.fail("no copy"):
        order = json.loads(copy["messages"][-1]["content"])
        prices = [item["price"] for item in order["items"]]
        assert prices == [rows[item["product"]] for item in order["items"]]
        assert order.get("total", sum(prices)) == sum(prices)


@pytest.mark.parametrize(
    ("asked", "result", "answer"),
    [
        ({}, {"price": 59.0, "tax": 5.9}, "Done."),
        ({}, {"price": 59.0, "charged": 118.0}, "Done."),
        ({}, {"price": 59.0, "original_price": 70.0}, "Done."),
        ({}, {"price": 59.0, "total": "118.00 USD"}, "Done."),
        ({}, {"price": 59.0, "amount": -118.0}, "Done."),
        ({}, {"unit_price": 59.0, "total": 118.0}, "Done."),
        ({}, {"price": 5.0, "shipping": 10.0, "total": 15.0}, "Done."),
        ({"amount": 4}, {"price": 2.0}, "You have ordered 4."),
        ({}, {"price": 59.0}, "Two come to 118 pounds."),
        ({}, {"price": 59.0}, "Two come to USD 118."),
        ({}, {"price": 59.0}, "Two come to 118.00."),
    ],
)
def test_a_product_stays_if_another_figure_would_not_fit_its_new_price(copies, tmp_path, asked, result, answer):
    order = call("order", {"product": "Trail Pack"} | asked, {"product": "Trail Pack"} | result)
    made = copies(chat(user("Order the Trail Pack"), order, reply(answer)), STOCK, values=table(tmp_path))
    assert "Alpine Tent" not in json.dumps(made)


def test_a_count_is_no_total(copies, tmp_path):
    order = call("stock", {"product": "Trail Pack"}, {"price": 59.0, "total_stock": 118})
    (copy,) = copies(chat(user("Any Trail Pack left?"), order), STOCK, values=table(tmp_path))
    assert cells(copy) == {"product": "Alpine Tent", "price": 80.25, "total_stock": 118}
