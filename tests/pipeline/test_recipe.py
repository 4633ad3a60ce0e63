import pytest

from builders import dialogue
from reparley import InputError, ReparleyError, augment
from reparley.methods.drop import Drop
from reparley.methods.typos import Typos
from reparley.pipeline.recipe import BUILT_IN, load_recipe


@pytest.fixture
def recipe(tmp_path):
    def written(text, encoding="utf-8"):
        path = tmp_path / "recipe.yaml"
        path.write_text(text, encoding, newline="")
        return path

    return written


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_a_file_gives_methods_and_settings(recipe, encoding, newline):
    text = "version: 1\nmethods:\n  drop: {weight: 2, rate: 0.5}\n  typos:\n"
    path = recipe(text.replace("\n", newline), encoding)
    assert load_recipe(path) == ((Drop(weight=2, rate=0.5), Typos()), path, True, None)


@pytest.mark.parametrize("name", BUILT_IN)
def test_built_in_recipes_are_valid(name):
    assert [method.name for method in load_recipe(name).methods] == list(BUILT_IN[name]["methods"])


def test_the_default_needs_no_extra():
    assert not any(method.extra for method in load_recipe().methods)


def test_only_takes_settings_from_a_recipe_that_was_named(recipe):
    path = recipe("version: 1\nmethods:\n  drop: {rate: 0.5}\n  values:\n")
    assert load_recipe(path, "drop, typos,drop").methods == (Drop(rate=0.5), Typos())
    assert load_recipe("default", ["drop"]).methods[0].turns < 1
    assert load_recipe(None, "drop").methods == (Drop(),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "a recipe is a mapping"),
        ("methods: {drop: }", "add the line `version: 1`"),
        ("version: 2\nmethods: {drop: }", "line 1: version: this release reads recipes of version 1"),
        ("version: 1\nmethod: {drop: }", "line 2: method: unknown key 'method'; did you mean 'methods'?"),
        ("version: 1\nmethods: [drop]", "line 2: methods: give each method's name"),
        ("version: 1\nmethods:\n  drop:\n  typo:", "line 4: methods.typo: unknown method 'typo'; did you mean"),
        ("version: 1\nmethods:\n  drop: 0.5", "line 3: methods.drop: settings are a mapping"),
        ("version: 1\nmethods:\n  drop:\n    rat: 1", "line 4: methods.drop.rat: unknown setting 'rat'; did you"),
        ("version: 1\nmethods:\n  drop:\n    rate: 30", "line 4: methods.drop.rate: expected float <= 1"),
        ("version: 1\nmethods:\n  drop:\n    rate: .nan", "line 4: methods.drop.rate: expected float"),
        ("version: 1\nmethods:\n  drop:\n    weight: a lot", "line 4: methods.drop.weight: expected float, got"),
        ("version: 1\nmethods:\n  drop:\n  drop:", "line 4: not valid YAML: found duplicate key"),
        ("version: 1\nmethods:\n\tdrop:", "line 3: not valid YAML"),
        ("version: !!python/name:builtins.len", "line 1: not valid YAML"),
        ("version: \0", "not valid YAML"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_place(recipe, text, message):
    path = recipe(text)
    with pytest.raises(InputError) as error:
        load_recipe(path)
    assert str(error.value).startswith(f"{path}: ")
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("name", "only", "message"),
    [
        ("defualt", None, "did you mean 'default'"),
        ("drop", None, "use --only drop"),
        ("absent.yaml", None, "absent.yaml: no such file"),
        (None, "value", "did you mean 'values'"),
        (None, ",", "names no method"),
        (["drop"], None, "a list of methods"),
        ([Drop(rate=2)], None, "drop.rate: expected float <= 1"),
    ],
)
def test_bad_usage(name, only, message):
    with pytest.raises(ReparleyError, match=message):
        load_recipe(name, only)


def test_a_recipes_copies_count_unless_the_caller_gives_another(tmp_path):
    (recipe := tmp_path / "three.yaml").write_text("version: 1\ncopies: 3\nmethods: {values: }\n")
    source = [dialogue("To [Oslo](city), please.")]
    assert augment(source, recipe=recipe).summary.requested == 3
    assert augment(source, recipe=recipe, only="values").summary.requested == 3
    assert augment(source, recipe=recipe, copies=5).summary.requested == 5


@pytest.mark.parametrize("copies", ["0", "10001", "2.5", "true", "many"])
def test_a_recipes_copies_must_be_a_whole_number_in_range(tmp_path, copies):
    (recipe := tmp_path / "bad.yaml").write_text(f"version: 1\ncopies: {copies}\nmethods: {{values: }}\n")
    with pytest.raises(ReparleyError, match=r"line 2.*copies.*whole number from 1 to 10000"):
        augment([dialogue("Hello.")], recipe=recipe)
