"""Small dialogues whose values are parameters, so that a right copy is one call away."""

from types import SimpleNamespace

SCHEMA = [
    {
        "service_name": "Tables_1",
        "slots": [
            {"name": "seats", "is_categorical": True, "possible_values": ["1", "2", "3", "4"]},
            {"name": "price", "is_categorical": True, "possible_values": ["cheap", "pricey"]},
        ],
    }
]
ROWS = {
    "Sino": {"address": "1 Elm Road", "phone_number": "555-0101", "city": "San Jose"},
    "The No 9 Grill": {"address": "2 Oak Road", "phone_number": "555-0102", "city": "Oakland"},
    "Invented Inn": {"address": "3 Ash Road", "phone_number": "555-0103", "city": "Oakland"},
}
TABLE = {
    "id": "1",
    "city": "San Jose",
    "a_city": "a San Jose",
    "name": "Sino",
    "the_name": "the Sino",
    "seats": ("two", "2"),
    "date": ("next Monday", "March 4th", "2019-03-04"),
    "time": ("half past 11 in the morning", "11:30 am", "11:30"),
    "later_date": ("the 9th", "2019-03-09"),
    "later_time": ("6 pm", "18:00"),
}
NEW_TABLE = {
    "id": "1~1",
    "city": "Oakland",
    "a_city": "an Oakland",
    "name": "The No 9 Grill",
    "the_name": "The No 9 Grill",
    "seats": ("four", "4"),
    "date": ("tomorrow", "tomorrow", "2019-03-02"),
    "time": ("quarter to 1 in the afternoon", "12:45 pm", "12:45"),
    "later_date": ("Friday next week", "2019-03-08"),
    "later_time": ("evening 7:15", "19:15"),
}


def _sgd_turn(text, acts, state=None, **extra):
    actions = [
        {"act": act, "slot": slot, "values": values[:1], "canonical_values": values[-1:]}
        for act, slot, *values in acts
    ]
    spans = [
        {"slot": slot, "start": text.index(values[0]), "exclusive_end": text.index(values[0]) + len(values[0])}
        for _, slot, *values in acts
        if values and slot not in ("seats", "count")
    ]
    frame = {"service": "Tables_1", "actions": actions, "slots": spans, **extra}
    if state is not None:
        frame["state"] = {"active_intent": "Book", "requested_slots": [], "slot_values": state}
    return {"speaker": "SYSTEM" if state is None else "USER", "utterance": text, "frames": [frame]}


def table(values=TABLE, **changes):
    """A restaurant booking in SGD's layout."""
    v = SimpleNamespace(**values | changes)
    row = {"restaurant_name": v.name, **ROWS[v.name], "city": v.city}
    found = {"city": [v.city], "seats": [v.seats[1]]}
    booking = found | {"restaurant_name": [v.name], "date": [v.date[0]], "time": [v.time[0]]}
    moved = booking | {"date": [v.later_date[0]], "time": [v.later_time[0]]}
    turns = [
        _sgd_turn(
            f"Please find {v.a_city} place for {v.seats[0]} people, not a bar.",
            [("INFORM", "city", v.city), ("INFORM", "seats", v.seats[1])],
            found,
        ),
        _sgd_turn(
            f"I found 1 match: {v.the_name}, at {row['address']}.",
            [
                ("INFORM_COUNT", "count", "1"),
                ("OFFER", "restaurant_name", v.name),
                ("OFFER", "address", row["address"]),
            ],
            service_call={"method": "Find", "parameters": {"city": v.city}},
            service_results=[row],
        ),
        _sgd_turn(
            f"Book it from {v.time[0]}, {v.date[0]}. I really love {v.city}.",
            [("INFORM", "time", v.time[0], v.time[2]), ("INFORM", "date", v.date[0], v.date[2])],
            booking,
        ),
        _sgd_turn(
            f"That is {v.date[1]} at {v.time[1]}. Is that right?",
            [("CONFIRM", "date", *v.date[1:]), ("CONFIRM", "time", *v.time[1:])],
        ),
        _sgd_turn(
            f"No, make it {v.later_date[0]} at {v.later_time[0]}, still {v.seats[0]} people.",
            [("NEGATE", ""), ("INFORM", "date", *v.later_date), ("INFORM", "time", *v.later_time)],
            moved,
        ),
        _sgd_turn("Done. Can I help you today with more?", [("REQ_MORE", "")]),
    ]
    return {"dialogue_id": v.id, "services": ["Tables_1"], "turns": turns}


def _hotel(name, area, stars, phone):
    return {"name": name, "area": area, "stars": stars, "phone": phone, "type": "guesthouse"}


DATABASE = {
    "hotel": [
        _hotel("alder lodge", "north", "4", "0111"),
        _hotel("birch house", "north", "4", "0222"),
        _hotel("cedar rooms", "east", "3", "0333"),
        _hotel("damson court", "east", "3", "0444"),
        _hotel("elder view", "east", "3", "0555"),
    ],
    "attraction": [],
    "restaurant": [],
    "train": [
        {
            "trainID": f"TR{hour}",
            "departure": "ely",
            "destination": "norwich",
            "leaveAt": f"{hour}:05",
            "arriveBy": f"{hour}:50",
        }
        for hour in (10, 11)
    ],
}
STAY = {"area": "north", "stars": "4", "count": "2", "name": "alder lodge", "phone": "0111", "missing": "west"}
NEW_STAY = {"area": "east", "stars": "3", "count": "3", "name": "cedar rooms", "phone": "0333", "missing": "south"}


def _entry(text, acts, semi=None, booked=()):
    spans = []
    for slot, value in acts:
        first = len(text[: text.index(f" {value} ")].split())
        spans.append(["Hotel-Inform", slot, value, first, first + value.count(" ")])
    metadata = {"hotel": {"semi": semi, "book": {"booked": list(booked)}}} if semi else {}
    return {"text": text, "dialog_act": {"Hotel-Inform": acts}, "span_info": spans, "metadata": metadata}


def stay(values=STAY, **changes):
    """A hotel booking in MultiWOZ 2.1's layout."""
    v = SimpleNamespace(**values | changes)
    wanted = {"area": v.area, "stars": v.stars}
    log = [
        _entry(f"I need a room in the {v.missing} .", [["Area", v.missing]]),
        _entry("There is nothing there .", [], {"area": v.missing}),
        _entry(f"Then the {v.area} , with {v.stars} stars .", [["Area", v.area], ["Stars", v.stars]]),
        _entry(f"I have {v.count} . Try {v.name} .", [["Choice", v.count], ["Name", v.name]], wanted),
        _entry("Yes , book it please .", []),
        _entry(f"Booked . Call them on {v.phone} .", [], wanted | {"name": v.name}, [{"name": v.name}]),
    ]
    message = [f"Find a room in the <span class='emphasis'>{v.area}</span>"]
    return {
        "goal": {"hotel": {"info": dict(wanted), "fail_info": {"area": v.missing}}, "message": message},
        "log": log,
    }
