"""Fills in the template of a page that needs no other file, and in which a user's text stays text."""

from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from importlib.resources import files

from reparley.report.text import counted, printable

_ASSETS = files(__package__) / "assets"


def render(template: str, styles: Sequence[str] = (), script: str = "", **context: object) -> str:
    """A page from the files in `assets/`. Its policy allows nothing but its own style, script and plots."""
    from jinja2 import Environment, FunctionLoader, StrictUndefined

    environment = Environment(
        loader=FunctionLoader(_asset),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_visible,
    )
    environment.globals["counted"] = counted
    environment.filters["svg_uri"] = lambda svg: f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
    style, code = "".join(map(_asset, ("page.css", *styles))), script and _asset(script)
    allowed = f"script-src {_allowed(code)}" if code else "img-src data:"
    policy = f"default-src 'none'; style-src {_allowed(style)}; {allowed}"
    return environment.get_template(template).render(style=style, script=code, policy=policy, **context)


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text("utf-8")


def _visible(value: object) -> object:
    """Spell out control characters, which could hide text or turn it around. Markup is a subclass of `str`."""
    return "\n".join(map(printable, value.split("\n"))) if type(value) is str else value


def _allowed(code: str) -> str:
    """How a content security policy names the one script or style sheet that may run."""
    return f"'sha256-{b64encode(sha256(code.encode()).digest()).decode()}'"
