"""Papers over time, as the bars of a small chart."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from site_builder.text import dates

_MOST_BARS = 16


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

    def __init__(self, all_dates: Sequence[str]) -> None:
        dated = sorted(filter(None, all_dates))
        self._recent_from = dated[len(dated) * 2 // 3] if dated else ""
        self._recent_share = sum(date >= self._recent_from for date in dated) / len(dated) if dated else 0.0
        months = [12 * int(date[:4]) + int(date[5:7] or 1) - 1 for date in dated[:1] + dated[-1:]]
        by_month = bool(dated) and months[1] - months[0] < _MOST_BARS and all(len(date) >= 7 for date in dated)
        self._width = 7 if by_month else 4
        if by_month:
            self._periods = [f"{month // 12}-{month % 12 + 1:02}" for month in range(months[0], months[1] + 1)]
        else:
            self._periods = (
                [str(year) for year in range(months[0] // 12, months[1] // 12 + 1)][-_MOST_BARS:] if dated else []
            )
        self._gathers_earlier = bool(dated) and dated[0][: self._width] < self._periods[0]

    def chart(self, topic_dates: Sequence[str]) -> Chart:
        dated = list(filter(None, topic_dates))
        counts = Counter(max(date[: self._width], self._periods[0]) for date in dated)
        tallest = max(counts.values(), default=1)
        bars = [
            Bar(dates.spoken(period), counts[period], counts[period] / tallest) for period in self._periods if dated
        ]
        if bars and self._gathers_earlier:
            bars[0] = bars[0]._replace(label=f"≤{bars[0].label}")
        return Chart(bars, "month" if self._width == 7 else "year", len(topic_dates) - len(dated), self._trend(dated))

    def _trend(self, dated: Sequence[str]) -> str:
        """Whether the topic has more or less than its share of the site's newest third, beyond chance."""
        expected = self._recent_share * len(dated)
        excess = sum(date >= self._recent_from for date in dated) - expected
        noise = (expected * (1 - self._recent_share)) ** 0.5
        if len(dated) < 5 or abs(excess) <= max(1.65 * noise, 0.15 * expected):
            return ""
        return "rising" if excess > 0 else "falling"
