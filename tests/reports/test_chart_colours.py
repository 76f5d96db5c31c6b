"""The charts' colours, and the word map's faded labels, can be read. axe doesn't look inside charts."""

import numpy as np
import pytest

from plomada.core.i18n import Translator
from plomada.reports.charts.drawing import PALETTE, SERIES, WIDE
from plomada.reports.charts.plane import Plane, Point
from plomada.reports.view import Look


def channels(colour):
    return np.array(list(bytes.fromhex(colour[1:]))) / 255


def luminance(rgb):
    """As WCAG 2 defines it."""
    return np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4) @ [0.2126, 0.7152, 0.0722]


def contrast(first, second):
    darker, lighter = sorted(map(luminance, (first, second)))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("scheme", [0, 1], ids=["light", "dark"])
def test_every_colour_stands_out_from_the_paper(scheme):
    for name in ("ink", "muted", *SERIES):
        assert contrast(channels(PALETTE[name][scheme]), channels(PALETTE["paper"][scheme])) >= 4.5, name


@pytest.mark.parametrize("scheme", [0, 1], ids=["light", "dark"])
def test_labels_keep_their_contrast_at_the_default_transparency(scheme):
    looks = [(colour, opacity) for colour in ("ink", *SERIES) for opacity in (1, Look().faint)]
    points = [
        Point("word", at, at, "", colour, opacity=opacity) for at, (colour, opacity) in enumerate(looks)
    ]
    labels = Plane(points, Translator("en"), Look().font_size).draw(WIDE)["layer"][-1]["data"]["values"]
    painted = {pair[0]: channels(pair[scheme]) for pair in PALETTE.values()}
    paper = channels(PALETTE["paper"][scheme])
    assert len(labels) == len(points)
    for label in labels:
        seen = paper + label["opacity"] * (painted[label["colour"]] - paper)
        assert contrast(seen, paper) >= 4.5, label
