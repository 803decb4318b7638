"""The order of papers by a field of the owner's own, which `list`, the lists of a site and its search all share."""

from collections.abc import Iterable, Sequence

from anyascii import anyascii

from site_builder.model.own_fields import YES, OwnField, OwnType
from site_builder.model.paper import Paper


def by_field(papers: Sequence[Paper], numbers: Iterable[int], field: OwnField) -> list[int]:
    """Texts go from A to Z, and of the other types the highest or latest comes first.

    Papers without a value come last. Equal ones keep their order.
    """
    values = {number: papers[number].values_in(field.name) for number in numbers}
    is_falling = field.type in (OwnType.NUMBER, OwnType.DATE, OwnType.FLAG)
    filled = sorted(filter(values.get, values), key=lambda number: _key(field, values[number]), reverse=is_falling)
    return [*filled, *(number for number in values if not values[number])]


def _key(field: OwnField, values: Sequence[str]) -> tuple[float, str]:
    if field.type is OwnType.NUMBER:
        return float(values[0]), ""
    return (values[0] == YES, "") if field.type is OwnType.FLAG else (0, anyascii(" ".join(values)).lower())
