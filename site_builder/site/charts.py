"""Papers over time, as the bars of a small chart."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from site_builder.store.language import Language

_MOST_BARS = 16
_FEWEST_FOR_A_TREND = 5
_BEYOND_CHANCE = 1.65  # Standard deviations: one topic in twenty rises by chance.
_SMALLEST_TREND = 0.15


class Bar(NamedTuple):
    label: str
    papers: int
    share: float  # Of the tallest bar.


class Chart(NamedTuple):
    bars: list[Bar]
    unit: str
    undated: int
    trend: str  # "rising", "falling", or "" where the papers show neither.


class Timeline:
    """The periods of a whole site, so that the charts of its topics can be compared."""

    def __init__(self, all_dates: Sequence[str], language: Language) -> None:
        self._language = language
        dated = sorted(filter(None, all_dates))
        self._unit, periods = _periods(dated)
        self._periods = periods[-_MOST_BARS:]
        self._gathers_earlier = len(periods) > _MOST_BARS
        self._recent_from = dated[len(dated) * 2 // 3] if dated else ""
        self._recent_share = sum(date >= self._recent_from for date in dated) / len(dated) if dated else 0.0

    def chart(self, topic_dates: Sequence[str]) -> Chart:
        dated = list(filter(None, topic_dates))
        return Chart(self._bars(dated), self._unit, len(topic_dates) - len(dated), self._trend(dated))

    def _bars(self, dated: Sequence[str]) -> list[Bar]:
        if not dated:
            return []
        first = self._periods[0]
        counts = Counter(max(date[: len(first)], first) for date in dated)
        tallest = max(counts.values())
        bars = [Bar(self._language.date(period), counts[period], counts[period] / tallest) for period in self._periods]
        if self._gathers_earlier:
            bars[0] = bars[0]._replace(label=f"≤{bars[0].label}")
        return bars

    def _trend(self, dated: Sequence[str]) -> str:
        """Whether the topic has more or less than its share of the site's newest third, beyond chance."""
        expected = self._recent_share * len(dated)
        excess = sum(date >= self._recent_from for date in dated) - expected
        noise = (expected * (1 - self._recent_share)) ** 0.5
        if len(dated) < _FEWEST_FOR_A_TREND or abs(excess) <= max(_BEYOND_CHANCE * noise, _SMALLEST_TREND * expected):
            return ""
        return "rising" if excess > 0 else "falling"


def _periods(dated: Sequence[str]) -> tuple[str, list[str]]:
    """The months from the first date to the last, if all have one and they are few; otherwise the years."""
    if not dated:
        return "year", []
    first, last = dated[0], dated[-1]
    years = [str(year) for year in range(int(first[:4]), int(last[:4]) + 1)]
    if all("-" in date for date in dated):
        months = (f"{year}-{month:02}" for year in years for month in range(1, 13))
        spanned = [month for month in months if first[: len(month)] <= month <= last]
        if len(spanned) <= _MOST_BARS:
            return "month", spanned
    return "year", years
