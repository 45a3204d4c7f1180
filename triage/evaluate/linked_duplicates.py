"""Groups the issues that people linked as duplicates."""

from collections.abc import Mapping


class LinkedDuplicates:
    def __init__(self, links: Mapping[int, int | None]) -> None:
        """`links` gives each issue's original."""
        self._roots: dict[int, int] = {}
        for number in links:
            path: dict[int, None] = {}
            while number not in path and number not in self._roots and (original := links.get(number)):
                path[number] = None  # people do link in circles
                number = original
            self._roots |= dict.fromkeys(path, self.group(number))

    def group(self, number: int) -> int:
        """The same number for all issues of one group."""
        return self._roots.get(number, number)

    def linked(self, one: int, other: int | None) -> bool:
        return other is not None and self.group(one) == self.group(other)
