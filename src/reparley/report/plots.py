"""Scores as SVG plots. The same scores give the same bytes, and they read well on a light or a dark page."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from io import StringIO
from itertools import cycle
from math import log
from typing import Any, NamedTuple

from matplotlib import style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reparley.metrics.tally import sense
from reparley.report.results import Arm, Interval
from reparley.report.tables import NOTHING
from reparley.report.text import printable
from reparley.report.wording import measure, unit_of

_INK = "#737c86"
"""Its contrast is above 4 to 1 on both white and near-black."""
COLOURS = ("#d55e00", "#2b83d3", "#009e73", "#cc79a7", "#c48800", "#56b4e9")
"""After Okabe and Ito's palette for colour-blind readers. The baseline has the first."""
_SHAPES = "soD^vP"
_ABOVE, _BELOW = {"ha": "right", "xytext": (-7, 5)}, {"ha": "left", "xytext": (8, -13)}
_WIDTH = 7.2
_LONGEST_NAME, _LETTERS_ACROSS = 44, 84
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "reparley",
    "text.parse_math": False,
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.alpha": 0.2,
    "legend.frameon": False,
    **dict.fromkeys("text.color axes.labelcolor axes.edgecolor xtick.color ytick.color grid.color".split(), _INK),
}


class Mark(NamedTuple):
    """A score, with the draws that it is the mean of, and the range that its gain's interval spans."""

    score: float
    draws: Sequence[float] = ()
    reach: Interval | None = None

    @classmethod
    def of(cls, metric: str, arm: Arm, gain: float | None = None, interval: Interval | None = None) -> "Mark":
        if gain is None or interval is None:
            return cls(arm.score, arm.draws)
        low, high = sorted(min(1.0, max(0.0, arm.score + sense(metric) * (bound - gain))) for bound in interval)
        return cls(arm.score, arm.draws, (low, high))

    @property
    def top(self) -> float:
        return max((self.score, *self.draws, *(self.reach or ())))


Series = Mapping[str, Mapping[str, Mark]]
"""By arm, and then by the size, domain or slot that was scored. An arm may lack some of those."""


def curve(series: Series, sizes: Sequence[str], empty: float, metric: str, size: str) -> str:
    """A line for each arm. Sizes that are all numbers lie on a logarithmic axis, and others evenly."""
    numeric = all(name.isdecimal() and int(name) for name in sizes)
    places = {name: log(int(name)) if numeric else at for at, name in enumerate(sizes)}
    first, last = min(places.values()), max(places.values())
    apart = (last - first) / 70 if len(series) > 2 else 0  # or whiskers would hide each other
    with _axes(4.2, metric, "y") as axes:
        key: dict[str, Artist] = {}
        for at, ((arm, marks), colour, shape) in enumerate(zip(series.items(), cycle(COLOURS), cycle(_SHAPES))):
            xs = [places[name] + (at - (len(series) - 1) / 2) * apart for name in marks]
            ys = [mark.score for mark in marks.values()]
            [key[arm]] = axes.plot(xs, ys, color=colour, marker=shape, markersize=7, linewidth=2, zorder=3)
            if len(marks) == 1:  # a level line shows how much data another arm needs to match it
                axes.plot([xs[0], last], ys * 2, color=colour, linewidth=1.2, linestyle=":")
            for (name, mark), x, y in zip(marks.items(), xs, ys, strict=True):
                _spread(axes, mark, x, colour, upright=True)
                ranked = sorted((a for a in series if name in series[a]), key=lambda a: series[a][name].score)
                if arm in (ranked[0], ranked[-1]):
                    _label(
                        axes,
                        metric,
                        mark,
                        (x, y),
                        color=colour,
                        weight="bold",
                        **_BELOW if arm == ranked[0] else _ABOVE,
                    )
        key[NOTHING] = axes.axhline(empty, color=_INK, linewidth=1, linestyle="--")
        axes.set(
            xlabel=size, ylabel=_axis_name(metric), xmargin=0.09, ylim=(0, min(1.06, _top(series, empty) * 1.12))
        )
        axes.set_xticks(list(places.values()), [_shown(name) for name in places])
        axes.grid(axis="y")
        return _svg(axes, key)


def bars(series: Series, empty: Mapping[str, float], metric: str, where: str = "") -> str:
    """A row for each name, with a bar for each arm. `empty` has what predicting nothing scores, by row."""
    rows = {name: [arm for arm in series if name in series[arm]] for marks in series.values() for name in marks}
    thickest, end = max(map(len, rows.values())), 1.12 * _top(series, max(empty.values(), default=0))
    colours, thickness = dict(zip(series, cycle(COLOURS))), (0.8 if thickest > 1 else 0.62) / thickest
    with _axes(1 + len(rows) * (0.17 + 0.15 * thickest), metric, "x") as axes:
        key: dict[str, Artist] = {}
        for row, (name, arms) in enumerate(rows.items()):
            for at, arm in enumerate(arms):
                mark, y = series[arm][name], row + (at - (len(arms) - 1) / 2) * thickness
                [key[arm]] = axes.barh(y, mark.score, thickness * 0.9, color=colours[arm], alpha=0.6)
                _spread(axes, mark, y, colours[arm], upright=False)
                _label(axes, metric, mark, (mark.top, y), xytext=(6, 0), va="center", fontsize=9)
        if thickest == 1:  # the rows name the arms, and a line takes the baseline's score past the others
            key.clear()
            if len(baseline := list(next(iter(series.values())).values())) == 1:
                axes.axvline(baseline[0].score, color=COLOURS[0], linewidth=1)
        for row, name in enumerate(rows):
            if name in empty:
                x, ys = empty[name], [row - 0.5, row + 0.5]
                [key[NOTHING]] = axes.plot([x, x], ys, color=_INK, linewidth=1.3, linestyle="--", zorder=4)
        axes.set(
            xlim=(0, end), ylim=(len(rows) - 0.5, -0.5), xlabel=f"{_axis_name(metric)} {printable(where)}".strip()
        )
        axes.set_xticks([x for x in axes.get_xticks() if x <= min(1 + 1e-9, end)])
        axes.set_yticks(range(len(rows)), [_shown(name) for name in rows])
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
        return _svg(axes, key)


@contextmanager
def _axes(height: float, metric: str, along: str) -> Iterator[Axes]:
    """A new figure's axes, whatever the user's own style. The viewer's fonts may have glyphs that ours lack."""
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        axes, factor = Figure((_WIDTH, height), layout="constrained").add_subplot(), unit_of(metric).factor
        (axes.xaxis if along == "x" else axes.yaxis).set_major_formatter(lambda score, _: f"{factor * score:.3g}")
        yield axes


def _axis_name(metric: str) -> str:
    return f"{measure(metric)} {unit_of(metric).bracket}"


def _spread(axes: Axes, mark: Mark, at: float, colour: str, *, upright: bool) -> None:
    """A mark's single draws, and its whisker."""

    def draw(scores: Sequence[float], **look: Any) -> None:
        across = [at] * len(scores)
        axes.plot(*((across, scores) if upright else (scores, across)), color=colour, clip_on=False, **look)

    if len(mark.draws) > 1:
        draw(mark.draws, linestyle="", marker="o", markersize=3.5, markeredgewidth=0)
    if mark.reach:
        draw(mark.reach, linewidth=1.3, marker="_" if upright else "|", markersize=8, markeredgewidth=1.3)


def _label(axes: Axes, metric: str, mark: Mark, place: tuple[float, float], **look: Any) -> None:
    axes.annotate(unit_of(metric).score(mark.score), place, textcoords="offset points", **look)


def _top(series: Series, empty: float) -> float:
    return max(0.05, empty, *(mark.top for marks in series.values() for mark in marks.values()))


def _shown(name: str) -> str:
    """A user's name, short enough to leave room for the plot, and fit for XML."""
    text = printable(name).replace("\ufffe", "").replace("\uffff", "")
    return text if len(text) <= _LONGEST_NAME else f"{text[: _LONGEST_NAME - 19]}…{text[-18:]}"


def _svg(axes: Axes, key: Mapping[str, Artist]) -> str:
    figure, names = axes.figure, [_shown(name) for name in key]
    if key:
        widths = [len(name) + 8 for name in names]
        columns = len(key) if sum(widths) <= _LETTERS_ACROSS else _LETTERS_ACROSS // max(widths)
        legend = figure.legend(list(key.values()), ["-"] * len(key), loc="outside upper center", ncols=columns)
        for text, name in zip(legend.get_texts(), names, strict=True):
            text.set_text(name)  # given to `legend`, a name that starts with an underscore would be left out
    assert isinstance(figure, Figure)
    figure.savefig(svg := StringIO(), format="svg", transparent=True, metadata={"Date": None, "Creator": None})
    return svg.getvalue()
