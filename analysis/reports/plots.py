"""The report's plots, as SVG whose text stays text."""

from collections.abc import Mapping, Sequence
from itertools import cycle, pairwise
from xml.etree.ElementTree import Element

from analysis.reports.drawing import (
    ACCENT,
    COLOURS,
    INK,
    MUTED,
    RULE,
    Scale,
    add,
    canvas,
    linked,
    percent,
    shortened,
    wrapped,
)
from analysis.reports.figures import Figure

_ROW, _AXIS, _LINE, _WRAP = 52, 18, 20, 16
# The share of the width that intervals are drawn in; counts take the rest.
BAR = 0.72
_CURVE_HEIGHT = 220
_DASHED = {"stroke": ACCENT, "stroke_width": "1.5", "stroke_dasharray": "4 3"}


def intervals(figures: Sequence[Figure], title: str) -> Element:
    """One row for each figure: a dot, its interval, a dashed mark at chance, and its count."""
    scale, labels = Scale.of(figures), [wrapped(figure.label) for figure in figures]
    bottom = sum(_ROW + _WRAP * (len(lines) - 1) for lines in labels)
    bottom += _WRAP * sum(len(figure.failures) for figure in figures)
    svg, top = canvas(bottom + _AXIS, title), -_ROW
    right, small = {"x": "100%", "text_anchor": "end"}, {"fill": MUTED, "font_size": 11}

    def x(value: float) -> str:
        return percent(BAR * scale.share(value))

    for tick in scale.ticks:
        anchor = "start" if tick == scale.low else "middle"
        add(svg, "text", scale.text(tick), x=x(tick), y=bottom + 10, text_anchor=anchor, **small)
    for figure, lines in zip(figures, labels, strict=True):
        top += _ROW + _WRAP * (len(lines) - 1)
        y, row = top + 28, linked(svg, figure)
        for number, line in enumerate(lines, 1 - len(lines)):
            add(row, "text", line, x=0, y=top + 14 + _WRAP * number)
        add(
            row, "text", figure.amount if figure.total else "", **right, y=top + 14, font_weight=600
        )
        add(row, "text", figure.basis, **right, y=top + 28, **small)
        if figure.unscored:
            add(row, "text", f"{figure.unscored:,} unscored", **right, y=top + 40, **small)
        for count in figure.failure_counts:
            top += _WRAP
            add(row, "text", count, **right, y=top + 38, **small)
        add(row, "line", x1=0, x2=x(scale.high), y1=y, y2=y, stroke=RULE)
        for at in map(x, scale.ticks):
            add(row, "line", x1=at, x2=at, y1=y - 5, y2=y + 5, stroke=RULE)
        if figure.low is not None and figure.high is not None:
            ends = {"x1": x(figure.low), "x2": x(figure.high)}
            add(row, "line", **ends, y1=y, y2=y, stroke=COLOURS[0], stroke_width=3)
        if figure.chance is not None:
            at = x(figure.chance)
            add(row, "line", x1=at, x2=at, y1=y - 9, y2=y + 9, **_DASHED)
        if figure.value is not None:
            add(row, "circle", cx=x(figure.value), cy=y, r=5, fill=COLOURS[0])
    return svg


def grid(cells: Mapping[tuple[str, str], Figure], title: str) -> Element:
    """Rates by (row, column). Columns go by number, so that long names fit on a phone."""
    names = sorted({name for pair in cells for name in pair})
    rows = [name for name in names if any(row == name for row, _ in cells)]
    width, step = 1 / len(names), 64
    svg = canvas(step * len(rows) + _LINE * (len(names) + 1) + 12, title)
    for column, name in enumerate(names):
        at = {"x": percent((column + 0.5) * width), "y": 13}
        add(svg, "text", str(column + 1), **at, text_anchor="middle", font_weight=600)
        key = f"Suspect {column + 1}: {shortened(name)}"
        add(svg, "text", key, x=0, y=step * len(rows) + _LINE * (column + 2), fill=MUTED)
    for number, row in enumerate(rows):
        top = _LINE + step * number
        add(svg, "text", f"Voter: {shortened(row)}", x=0, y=top + 14)
        for column, name in enumerate(names):
            box = {"x": percent(column * width), "y": top + 20, "width": percent(width)}
            figure = cells.get((row, name))
            if figure is None or figure.value is None:
                add(svg, "rect", **box, height=38, fill="none", stroke=RULE)
                continue
            cell, middle = linked(svg, figure), percent((column + 0.5) * width)
            add(cell, "rect", **box, height=38, fill=_shade(figure.value), stroke=RULE)
            ink = {"x": middle, "text_anchor": "middle", "fill": INK}
            add(cell, "text", figure.amount, **ink, y=top + 36, font_weight=600)
            add(cell, "text", f"{figure.count}/{figure.total}", **ink, y=top + 51, font_size=11)
    return svg


def curves(
    lines: Mapping[str, Mapping[float, Figure]], title: str, across: str, diagonal: bool = False
) -> Element:
    """Figures along a numbered axis, one line for each name.

    With `diagonal` that axis is a rate too, and a dashed line shows where the two are equal.
    """
    scale = Scale.of(figure for line in lines.values() for figure in line.values())
    places = sorted({place for line in lines.values() for place in line})
    keys = [(name, text) for name in lines if name for text in wrapped(f"● {name}")]
    svg = canvas(_CURVE_HEIGHT + 56 + _LINE * len(keys), title)
    first, last = (0, 1) if diagonal else (places[0] - 0.5, places[-1] + 0.5)

    def x(place: float) -> str:
        return percent(0.12 + 0.84 * (place - first) / (last - first))

    def y(value: float) -> float:
        return 8 + _CURVE_HEIGHT * (1.0 - scale.share(value))

    small, floor = {"fill": MUTED, "font_size": 12}, y(scale.low)
    for tick in scale.ticks:
        add(svg, "line", x1=x(first), x2=x(last), y1=y(tick), y2=y(tick), stroke=RULE)
        add(svg, "text", scale.text(tick), x="11%", y=y(tick) + 4, text_anchor="end", **small)
    for place in scale.ticks if diagonal else places[:: len(places) // 12 + 1]:
        text = scale.text(place) if diagonal else f"{place:g}"
        add(svg, "text", text, x=x(place), y=floor + 18, text_anchor="middle", **small)
    add(svg, "text", across, x="54%", y=floor + 38, text_anchor="middle", **small)
    if diagonal:
        add(svg, "line", x1=x(0), x2=x(1), y1=y(0), y2=y(1), **_DASHED)
    for number, ((name, line), colour) in enumerate(zip(lines.items(), cycle(COLOURS))):
        # Side by side, so that one line's intervals do not hide another's.
        nudge = 5 * number - 2.5 * (len(lines) - 1)
        curve = add(svg, "g", transform=f"translate({nudge})", stroke=colour, fill=colour)
        points = [(p, f.value, f) for p, f in sorted(line.items()) if f.value is not None]
        for (a, start, _), (b, end, _) in pairwise(points):
            add(curve, "line", x1=x(a), x2=x(b), y1=y(start), y2=y(end), stroke_width=2)
        for place, value, figure in points:
            point = linked(curve, figure)
            if figure.low is not None and figure.high is not None:
                ends = {"y1": y(figure.low), "y2": y(figure.high)}
                add(point, "line", x1=x(place), x2=x(place), **ends, opacity="0.55")
            add(point, "circle", cx=x(place), cy=y(value), r=3.5)
        for row, (owner, text) in enumerate(keys):
            if owner == name:
                add(svg, "text", text, x="12%", y=floor + 60 + _LINE * row, fill=colour)
    return svg


def _shade(share: float) -> str:
    return "#" + "".join(f"{round(255 + (end - 255) * share):02x}" for end in (224, 128, 64))
