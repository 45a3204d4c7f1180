"""Groups the issues that people linked as duplicates."""

from collections.abc import Mapping


class LinkedDuplicates:
    """Two issues are in one group if a chain of duplicate links joins them."""

    def __init__(self, originals: Mapping[int, int | None]) -> None:
        """Follows each issue's chain of originals to its end, whose number then names the group."""
        self._groups: dict[int, int] = {}
        for number in originals:
            chain: set[int] = set()  # people do link in circles
            while number not in chain and number not in self._groups and (original := originals.get(number)):
                chain.add(number)
                number = original
            self._groups |= dict.fromkeys(chain, self.group(number))

    def group(self, number: int) -> int:
        """Returns the same number for all issues of one group."""
        return self._groups.get(number, number)

    def linked(self, one: int, other: int | None) -> bool:
        return other is not None and self.group(one) == self.group(other)
