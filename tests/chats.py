"""Small chat transcripts for tests, as the records of a file."""

import json

STRING = {"type": "string"}


def user(text):
    return [{"role": "user", "content": text}]


def reply(text):
    return [{"role": "assistant", "content": text}]


def prompt(text):
    return [{"role": "system", "content": text}]


def call(name, arguments, result=None, id="c1"):
    """An assistant's call, and the tool's answer if there is one."""
    function = {"name": name, "arguments": json.dumps(arguments)}
    asked = [{"role": "assistant", "tool_calls": [{"id": id, "type": "function", "function": function}]}]
    answer = result if isinstance(result, str) else json.dumps(result)
    return asked if result is None else [*asked, {"role": "tool", "tool_call_id": id, "content": answer}]


def tool(name, /, **properties):
    parameters = {"type": "object", "properties": properties}
    return {"type": "function", "function": {"name": name, "parameters": parameters}}


def chat(*messages, tools=()):
    record = {"messages": [message for some in messages for message in some]}
    return record | {"tools": list(tools)} if tools else record


def save(path, *records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")
    return path


def load(path):
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


ORDER = chat(
    prompt("You help a shop's customers."),
    user("Hi, I'm at alex.miller88@gmail.com. Please send order #W0032109 to 88 Maple Ave instead."),
    call(
        "find_user",
        {"email": "alex.miller88@gmail.com"},
        {
            "name": "Alex Miller",
            "user_id": "alex_miller_1032",
            "phone": "+1 617-432-9876",
            "cards": {"credit_card_4321": {"last4": "4321"}},
        },
    ),
    reply("Thanks, Alex! I will ship it to 88 Maple Avenue, bill the card ending in 4321 and text (617) 432-9876."),
    call(
        "move", {"order": {"id": "#W0032109", "user_id": "alex_miller_1032"}, "address1": "88 Maple Ave"}, id="c2"
    ),
    tools=[
        tool("find_user", email={"type": "string", "format": "email"}),
        tool("move", order={"type": "object", "properties": {"id": {"type": "string", "pattern": r"^#W\d{7}$"}}}),
    ],
)
