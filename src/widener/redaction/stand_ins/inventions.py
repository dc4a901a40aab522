"""The realistic stand-ins that a key has given out, so that later runs keep them."""

from dataclasses import dataclass, field
from typing import Self


@dataclass
class Inventions:
    seed: str  # as secret as the names: it gives the shift of the dates
    chosen: dict[str, str] = field(default_factory=dict)  # by a kind, a space and what was real
    spellings: dict[str, str] = field(default_factory=dict)  # what each stand-in is restored to

    def note(self, stand_in: str, spelling: str) -> None:
        """Of several spellings with one stand-in, the fullest is restored."""
        spelling = " ".join(spelling.split())
        self.spellings[stand_in] = max(self.spellings.get(stand_in, ""), spelling, key=len)

    @classmethod
    def parse(cls, stored: object) -> Self:
        match stored:
            case {"seed": str(seed), "chosen": dict(chosen), "spellings": dict(spellings)}:
                if all(isinstance(one, str) for one in (*chosen.values(), *spellings.values())):
                    return cls(seed, chosen, spellings)
        raise ValueError("the invented names lack their seed or spellings")
