import re

import pytest

from reparley import Dialogue, Span, Turn, augment
from reparley.dialogue.words import fold
from reparley.formats.utterances import marks

MARK = re.compile(r"\[.*?\]\(.*?\)")


def example(marked, intent="task", id="d"):
    """A lone utterance, whose one value is in brackets."""
    start, end = marked.find("["), marked.find("]") - 1
    spans = (Span(start, end, "thing"),) if start >= 0 else ()
    return Dialogue(id, (Turn("user", re.sub(r"[][]", "", marked), spans, intent=intent),))


def copies(source, *others):
    made = augment([source, *others], only="phrases", copies=40, originals=False)
    return [copy.turns[0] for copy in made if copy.origin.source == source.id]


def sayings(marked, intent="task", *others):
    rest = [example(text, intent, text) for text in others]
    return {turn.text for turn in copies(example(marked, intent), *rest)}


@pytest.mark.parametrize(
    "marked", ["cancel [all] alarms", "Show [my] reminders.", "取消[所有]的闹钟", "播放 [爵士] 音乐 。"]
)
def test_an_order_gets_many_frames_around_its_value(marked):
    made = copies(example(marked))
    assert len({fold(turn.text) for turn in made}) == len(made) >= 20
    assert {turn.text[span.start : span.end] for turn in made for span in turn.spans} == {
        re.search(r"\[(.*)]", marked)[1]
    }


@pytest.mark.parametrize(
    ("text", "some", "never"),
    [
        ("talk to a human", r"i'd like to (talk|speak)", r"you (to )?(talk|speak)"),
        ("remind me to call home", r"you remind me", r"(like|want|need) to remind|help me"),
        ("How do I export a report?", r"how to export", r"how to I|me how do"),
        ("are you a robot?", r"(if|whether) you are a robot", r"(if|whether) are"),
        ("can you sign me up", r"^(so|well|oh) can you", r"tell me"),
        ("forgot my password again", r"i forgot", r"you"),
        ("I need to go", r"I've got to go|have to go", r"love|hoping"),
        ("need help with that?", r"need help", r"i need"),
    ],
)
def test_a_frame_suits_what_it_goes_around(text, some, never):
    said = sayings(text)
    assert any(re.search(some, new) for new in said)
    assert not any(re.search(never, new) for new in said)


def test_a_fragment_is_a_request_only_where_its_intent_asks_for_things():
    asking = sayings("the weather in town", "weather", "is it cold?", "what is the forecast?")
    assert "the weather in town please" in asking
    praising = sayings("a job well done", "praise", "you are great", "nice bot")
    assert praising
    assert not any("please" in text or "excuse" in text for text in praising)


def test_only_a_noun_phrase_is_framed_as_an_answer():
    assert "that would be the past month" in sayings("the past month", "inform")
    said = sayings("the bot speaks", "inform") | sayings("the people speak [dutch]", "inform")
    assert not any(re.search("'s|be|say", text) for text in said)


def test_what_no_frame_suits_is_not_padded_with_a_filler():
    assert sayings("are you kidding me", "insult", "you are useless", "this is bad", "awful bot") == set()
    assert sayings("order status for today") == set()


@pytest.mark.parametrize(
    "text", ["kannst du mir helfen", "asdf qwer zxcv", "not sure", "刪除鬧鐘", "アラームを取消", "删除不了闹钟"]
)
def test_other_languages_reports_and_the_briefest_are_left_alone(text):
    assert not sayings(text, "other")


def test_chinese_keeps_its_spacing_and_asks_for_nothing_twice():
    assert not any(" " in text or "帮我" in text or text.count("请") > 1 for text in sayings("请提醒我[买牛奶]"))
    assert all("明天 会 下雨 吗" in text for text in sayings("明天 会 下雨 吗"))
    assert any(text.startswith("请问 ") for text in sayings("明天 会 下雨 吗"))


def test_lines_are_reworded_one_by_one_but_lists_are_not():
    said = sayings("Hi\nI am looking for a cable\nThank you.")
    assert len(said) > 10
    assert all(text.count("\n") == 2 and "a cable" in text.split("\n")[1] for text in said)
    assert not sayings("Sort these\n- I need a cable\n- Thank you")


def remarked(marked):
    """The copies of an example in Rasa's notation."""
    return {marks.write(turn, {}) for turn in copies(Dialogue("d", (marks.read(marked, "task"),)))}


@pytest.mark.parametrize(
    ("marked", "some"),
    [
        ("add [Help](song) to [Road Trip](playlist)", r"the playlist (called )?\[Road Trip\]"),
        ("book a table for [four](people)", r"for \[four\]\(people\) people"),
        ("find the [Dark Water](title) [album](media_type)", r"the \[album\]\(media_type\) \w+ \[Dark Water\]"),
        ("book a table in [Oslo](city) at [7 pm](time)", r"at \[7 pm\]\(time\) in \[Oslo\]"),
        ("play something by [Ann](artist)", r"(hear|listen to|put on) something"),
    ],
)
def test_the_words_next_to_values_vary_and_every_value_keeps_its_slot(marked, some):
    found = remarked(marked)
    assert any(re.search(some, text) for text in found)
    assert all(sorted(MARK.findall(text)) == sorted(MARK.findall(marked)) for text in found)


@pytest.mark.parametrize(
    ("marked", "never"),
    [
        ("book a table for [one](people)", r"\) (people|guests)"),
        ("play the [Dark Water](movie) trailer", "hear|listen"),
        ("find a place that serves [seafood](cuisine)", r"\) (food|cuisine)"),
        ("wake me on [Monday](date) at [7 am](time)", r"am.*Monday"),
        ("add [Help](song) to my [Road Trip](playlist) playlist", r"put .* to my"),
        ("Can you find the [Dark Water](title)?", r"^(I\b|Let)[^?]*\?$"),
    ],
)
def test_a_wording_that_would_not_fit_is_not_used(marked, never):
    found = remarked(marked)
    assert found
    assert not any(re.search(never, text) for text in found)
