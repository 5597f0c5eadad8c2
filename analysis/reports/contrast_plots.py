"""A hypothesis in one plot: its groups above, and below them the difference that was tested."""

from itertools import accumulate
from xml.etree.ElementTree import Element

from analysis.measures.measure import GAME_IN_SERIES
from analysis.reports.comparing import Comparison, Gap, Pair, figure_of, side_labels
from analysis.reports.drawing import (
    COLOURS,
    INK,
    MUTED,
    RULE,
    Plot,
    Scale,
    add,
    canvas,
    percent,
    wrapped,
)
from analysis.reports.figures import number, signed
from analysis.reports.observations import Observations
from analysis.reports.plots import BAR, curves, intervals

_ROW, _WRAP, _HEADING, _AXIS = 46, 16, 44, 18
_BAND = "#cfe3d0"


def plot_of(
    seen: Observations, pair: Pair, found: Comparison, name: str, label: str, amended: bool
) -> Plot:
    title = f"{label}: {found.title}"
    panels = [_series(seen, pair, title) if pair.is_trend else intervals(found.sides, title)]
    panels.append(_forest(found, title))
    # The plot's file has no caption to say what it is confined to.
    scope = [line for sentence in pair.scope for line in wrapped(sentence)]
    tops = list(accumulate([_WRAP * len(scope) + 6, *(int(p.attrib["height"]) for p in panels)]))
    drawing = canvas(tops[-1], title)
    for place, line in enumerate(scope):
        add(drawing, "text", line, x=0, y=12 + _WRAP * place, fill=MUTED, font_size=12)
    for panel, top in zip(panels, tops, strict=False):
        add(drawing, "g", transform=f"translate(0 {top})").extend(panel)
    caption = f"{found.sentence} Lines through the dots are 95% intervals. The diamond is what was "
    caption += f"tested, with its {found.level_amount} interval"
    caption += ", and the band is the margin." if found.margin else "."
    caption += " Model-labelled." * found.judged + " Exploratory." * amended
    return Plot(name, caption, drawing)


def _series(seen: Observations, pair: Pair, title: str) -> Element:
    lines = {
        label: {
            float(game): figure_of(
                seen,
                pair,
                side._replace(where={**side.where, GAME_IN_SERIES: game}),
                f"{label}, game {game}",
            )
            for game in seen.levels(side.measure or pair.measure, GAME_IN_SERIES, side.where)
        }
        for side, label in zip(pair.sides, side_labels(pair), strict=True)
    }
    return curves(lines, title, "Game of the series")


def _forest(found: Comparison, title: str) -> Element:
    is_pooled = found.first.pooled and found.second and not (found.others or found.is_trend)
    name = "Pooled difference" if is_pooled else found.gap_name
    rows = [*found.parts, Gap(name, found.gap, found.low, found.high)]
    labels, kind, margin = [wrapped(row.label) for row in rows], found.first.kind, found.margin or 0
    scale = Scale.around([-margin, margin, *(e for r in rows for e in (r.value, r.low, r.high))])
    bottom = _HEADING + sum(_ROW + _WRAP * (len(lines) - 1) for lines in labels)
    svg, top = canvas(bottom + _AXIS, title), _HEADING - _ROW
    right, small = {"x": "100%", "text_anchor": "end"}, {"fill": MUTED, "font_size": 11}

    def x(value: float) -> str:
        return percent(BAR * scale.share(value))

    add(svg, "line", x1=0, x2="100%", y1=10, y2=10, stroke=RULE)
    add(svg, "text", _heading(found), x=0, y=30, fill=MUTED, font_size=12)
    for tick in scale.ticks:
        text = "+" * (tick > 1e-9) + number(tick * 100 if kind == "rate" else tick)
        anchor = "start" if tick == scale.low else "middle"
        add(svg, "text", text, x=x(tick), y=bottom + 10, text_anchor=anchor, **small)
    for row, lines in zip(rows, labels, strict=True):
        top += _ROW + _WRAP * (len(lines) - 1)
        y, is_tested = top + 29, row is rows[-1]
        colour, weight = (INK, 600) if is_tested else (COLOURS[0], 400)
        for place, line in enumerate(lines, 1 - len(lines)):
            add(svg, "text", line, x=0, y=top + 14 + _WRAP * place, font_weight=weight)
        if margin and is_tested:
            width = percent(BAR * (scale.share(margin) - scale.share(-margin)))
            add(svg, "rect", x=x(-margin), y=y - 10, width=width, height=20, fill=_BAND)
        add(svg, "line", x1=0, x2=x(scale.high), y1=y, y2=y, stroke=RULE)
        for at in map(x, scale.ticks):
            add(svg, "line", x1=at, x2=at, y1=y - 5, y2=y + 5, stroke=RULE)
        add(svg, "line", x1=x(0), x2=x(0), y1=y - 10, y2=y + 10, stroke=MUTED, stroke_width="1.5")
        if row.low is not None and row.high is not None:
            ends = {"x1": x(row.low), "x2": x(row.high)}
            add(svg, "line", **ends, y1=y, y2=y, stroke=colour, stroke_width=3)
            span = f"{signed(row.low, kind)} to {signed(row.high, kind)}"
            add(svg, "text", span, **right, y=top + 28, **small)
        if row.value is not None:
            add(svg, "text", signed(row.value, kind), **right, y=top + 14, font_weight=600)
            # A path cannot be placed by a percentage, but a nested drawing can.
            mark = add(svg, "svg", x=x(row.value), y=y, overflow="visible", fill=colour)
            if is_tested:
                add(mark, "path", d="M-8 0 0-8 8 0 0 8Z")
            else:
                add(mark, "circle", r=5)
    return svg


def _heading(found: Comparison) -> str:
    unit = ", in points" * (found.first.kind == "rate")
    if found.is_trend:
        return f"Change from one game to the next{unit}"
    if found.others:
        return f"The first minus the second of each pair{unit}"
    return f"The first minus the second{unit}"
