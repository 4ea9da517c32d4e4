"""Draws the speed-ups over Boriel as an SVG bar chart."""

from statistics import geometric_mean

_WIDTH, _LEFT, _RIGHT, _TOP, _ROW = 720, 110, 60, 62, 20
_INK, _BAR, _PEER = "#1f2328", "#2a62c9", "#c4432b"
_TITLE = "Speed of Tapsmith's code, as a multiple of hand-typed Boriel's"


def draw(sets):
    """`sets` gives the ratio of each program, under the title of its set."""
    largest = max(ratio for ratios in sets.values() for ratio in ratios.values())
    unit = (_WIDTH - _LEFT - _RIGHT) / largest
    shapes, y = [_text(16, 26, _TITLE, 'font-size="16" font-weight="bold"')], _TOP
    for title, ratios in sets.items():
        mean = geometric_mean(ratios.values())
        shapes.append(_text(_LEFT, y, f"{title}: geometric mean {mean:.1f}×", 'font-weight="bold"'))
        top, bottom = y + 8, y + 12 + _ROW * len(ratios)
        for name in sorted(ratios, key=ratios.get, reverse=True):
            y += _ROW
            shapes += _bar(name, ratios[name], unit, y)
        shapes.append(_rule(_LEFT + unit, top, bottom))
        shapes.append(
            _text(_LEFT + unit, bottom + 14, "Boriel", f'text-anchor="middle" fill="{_PEER}"')
        )
        y = bottom + 44
    height = y - 16
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}"'
            f' font-family="sans-serif" font-size="13" fill="{_INK}" role="img">',
            f"<title>{_TITLE}</title>",
            f'<rect width="{_WIDTH}" height="{height}" fill="white"/>',
            *shapes,
            "</svg>\n",
        ]
    )


def _bar(name, ratio, unit, y):
    length = ratio * unit
    yield _text(_LEFT - 8, y + 4, name, 'text-anchor="end"')
    yield f'<rect x="{_LEFT}" y="{y - 7}" width="{length:.1f}" height="14" fill="{_BAR}"/>'
    yield _text(_LEFT + length + 6, y + 4, f"{ratio:.1f}×", 'text-anchor="start"')


def _text(x, y, words, style):
    return f'<text x="{x:.1f}" y="{y}" {style}>{words}</text>'


def _rule(x, top, bottom):
    return f'<path d="M{x:.1f} {top}V{bottom}" stroke="{_PEER}"/>'
