"""A table's values and counts, as they are written in messages."""

from collections.abc import Iterable


def quoted(value: object, limit: int = 60) -> str:
    text = " ".join(str(value).split())
    return f"“{text}”" if len(text) <= limit else f"“{text[:limit]}…”"


def listed(values: Iterable[object], limit: int = 8) -> str:
    shown = list(values)
    rest = f" and {len(shown) - limit:,} more" if len(shown) > limit else ""
    return ", ".join(map(quoted, shown[:limit])) + rest


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
