"""The one matcher of phrases, under names and term lists. Each says what a word is."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate

from widener.document import Span


class Words:
    """A text's folded words, laid end to end as `letters`."""

    def __init__(self, parts: list[str], fold: Callable[[str], str]) -> None:
        """`parts` is the text as a pattern with one group splits it: gaps, with words between."""
        self.parts = parts
        self.folded = list(map(fold, parts[1::2]))
        self.letters = "".join(self.folded)
        self._offsets: list[int] = []

    def span(self, first: int, last: int) -> Span:
        self._offsets = self._offsets or list(accumulate(map(len, self.parts)))
        return self._offsets[2 * first], self._offsets[2 * last + 1]


class Matcher:
    def __init__(self, phrases: Iterable[str]) -> None:
        """Each phrase is its folded words, joined."""
        from ahocorasick_rs import AhoCorasick, Implementation

        self._phrases = list(phrases)
        # A DFA takes several times the memory, and longer to build.
        self._automaton = AhoCorasick(self._phrases, implementation=Implementation.ContiguousNFA)

    def find(self, words: Words) -> Iterator[tuple[str, int, int, bool]]:
        """Each phrase that is whole words or lies inside one, overlapping or not.

        With it come its first and last word, and whether it is all of them.
        """
        found = self._automaton.find_matches_as_indexes(words.letters, overlapping=True)
        edges = [0, *accumulate(map(len, words.folded))] if found else []
        for index, start, end in found:
            first = last = bisect_right(edges, start) - 1
            if end > edges[first + 1]:
                if start > edges[first]:
                    continue
                last = bisect_right(edges, end - 1, first) - 1
            whole = start == edges[first] and end == edges[last + 1]
            if whole or first == last:
                yield self._phrases[index], first, last, whole
