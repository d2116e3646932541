"""Bar charts side by side, as SVG."""

from html import escape

PANEL_WIDTH, LABEL_WIDTH, LONGEST_BAR, ROW_HEIGHT = 400, 120, 200, 28


def draw(panels: dict[str, dict[str, float]]) -> str:
    height = ROW_HEIGHT * (2 + max(len(bars) for bars in panels.values()))
    width = PANEL_WIDTH * len(panels)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        ' font-family="sans-serif" font-size="13" fill="#222">',
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
    ]
    for place, (title, bars) in enumerate(panels.items()):
        left = 12 + place * PANEL_WIDTH
        lines.append(f'<text x="{left}" y="22" font-weight="bold">{escape(title)}</text>')
        for row, (name, value) in enumerate(bars.items(), 1):
            x, y = left + LABEL_WIDTH, 10 + row * ROW_HEIGHT
            length = round(LONGEST_BAR * value / max(bars.values()))
            colour = "#2a7f62" if name.startswith("Truetick") else "#999"
            lines += [
                f'<text x="{left}" y="{y + 14}">{escape(name)}</text>',
                f'<rect x="{x}" y="{y}" width="{length}" height="20" fill="{colour}"/>',
                f'<text x="{x + length + 6}" y="{y + 14}">{value:,g}</text>',
            ]
    return "\n".join([*lines, "</svg>\n"])
