"""How a function becomes a command: with an example in its help, and its groups of options spread out."""

from collections.abc import Callable
from dataclasses import is_dataclass
from inspect import Signature, signature
from typing import Any

from typer import Typer

Command = Callable[..., None]


def command(program: Typer, example: str) -> Callable[[Command], Command]:
    """Add a command. A parameter that is a dataclass stands for its fields, each of which is an option."""

    def add(function: Command) -> Command:
        epilog = f"\b\nExample:\n  {example}"  # \b: never wrapped, so that it can be pasted
        program.command(function.__name__, help=function.__doc__, epilog=epilog)(_spread(function))
        return function

    return add


def _spread(function: Command) -> Command:
    declared = signature(function).parameters
    groups = {name: each.annotation for name, each in declared.items() if is_dataclass(each.annotation)}
    members = {name: signature(group).parameters for name, group in groups.items()}  # type: ignore[arg-type]

    def run(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{member: given.pop(member) for member in members[name]})  # type: ignore[operator]
        function(**given)

    flat = [part for name, each in declared.items() for part in members.get(name, {name: each}).values()]
    run.__signature__ = Signature([each.replace(kind=each.KEYWORD_ONLY) for each in flat])  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in flat}
    return run
