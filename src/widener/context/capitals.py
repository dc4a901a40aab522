"""Two ways for a model to see case: capitals read as Capitalised, and the shapes of words."""

from collections.abc import Callable, Sequence

import regex

N_SHAPES = 4
_LONGEST_ACRONYM = 4
_CLITIC = regex.compile(r"(?<!^\p{Lu})['\u2019](?:S|T|D|M|LL|RE|VE)$")


def shape(word: str) -> int:
    """0 for no capitals, 1 for Capitalised, 2 for CAPITALS and 3 for miXed."""
    if word == word.lower():
        return 0
    return 2 if word.isupper() and len(word) > 1 else 1 if word[0].isupper() else 3


def recased(words: Sequence[str], encode: Callable[[str], list[int]]) -> Sequence[str]:
    """A sentence with its capitals Capitalised, but for acronyms.

    Capitals break into many rare pieces.
    A short word is taken for one if it stands alone, or if the vocabulary knows it best as it is.
    """
    if not any(map(str.isupper, words)):
        return words
    result = list(words)
    cased = [i for i, word in enumerate(words) if word.lower() != word.upper()]
    upper = [False, *(words[i].isupper() for i in cased), False]
    for at, i in enumerate(cased, 1):
        word = words[i]
        if not upper[at]:
            continue
        title = _CLITIC.sub(lambda clitic: clitic[0].lower(), word.title())
        if sum(map(str.isalpha, word)) > _LONGEST_ACRONYM:
            result[i] = title
        elif upper[at - 1] or upper[at + 1]:
            # Vocabularies list their commonest pieces first.
            result[i] = min(title, word, key=lambda form: (len(ids := encode(form)), max(ids)))
    return result
