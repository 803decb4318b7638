"""An accent colour, made dark enough to read on the light theme and light enough on the dark one."""

import colorsys
from typing import NamedTuple

_DEFAULT = "#17605c"
_LIGHT_GROUND, _DARK_GROUND = "#f1efe8", "#242829"  # The worst that a link stands on; see --wash in site.css.
_READABLE = 4.6  # WCAG asks for a contrast of 4.5.
_STEP = 0.01


class Accents(NamedTuple):
    light: str
    dark: str


def accents(colour: str) -> Accents:
    return Accents(
        _readable(colour or _DEFAULT, _LIGHT_GROUND, -_STEP), _readable(colour or _DEFAULT, _DARK_GROUND, _STEP)
    )


def _readable(colour: str, ground: str, step: float) -> str:
    hue, lightness, saturation = colorsys.rgb_to_hls(*_channels(colour))
    while _contrast(colour, ground) < _READABLE:
        lightness = min(max(lightness + step, 0), 1)
        colour = "#" + bytes(round(255 * part) for part in colorsys.hls_to_rgb(hue, lightness, saturation)).hex()
    return colour


def _channels(colour: str) -> list[float]:
    return [part / 255 for part in bytes.fromhex(colour.removeprefix("#"))]


def _contrast(one: str, other: str) -> float:
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: str) -> float:
    """Compute the relative luminance as WCAG 2 defines it."""
    red, green, blue = (
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in _channels(colour)
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
