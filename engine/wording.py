"""Small pieces of English."""

from collections.abc import Iterable


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number} {one if number == 1 else many or one + 's'}"


def forces(number: int) -> str:
    return counted(number, "force")


def listed(items: Iterable[object], last: str = "and", empty: str = "none") -> str:
    words = [str(item) for item in items]
    if len(words) < 2:
        return words[0] if words else empty
    return f"{', '.join(words[:-1])} {last} {words[-1]}"
