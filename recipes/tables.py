"""Made-up tables of people, firms and towns. In the news, a town alone on a line is a team."""

import random
from collections.abc import Iterator, Mapping, Sequence

from widener import Document, Entity

_HEADINGS = {
    "PER": ("Name", "Contact", "Owner", "Employee", "Tenant", "Approved by", "Lead", "Applicant"),
    "LOC": ("City", "Town", "Location", "Office", "Site", "Branch", "Based in", "Destination"),
    "ORG": ("Company", "Supplier", "Employer", "Client"),
}
_OTHERS = {
    "Status": ("Open", "Closed", "Pending", "On Hold"),
    "Department": ("Sales", "Finance", "Legal", "Human Resources"),
    "Total": ("12", "480", "1,250.00", "37.5"),
}


def tables(n: int, names: Mapping[str, Sequence[str]]) -> Iterator[Document]:
    """`names` has those of each label, for the cells."""
    draw = random.Random(0)
    for _ in range(n):
        labels = ["LOC", *draw.choices(["PER", "PER", "ORG", ""], k=draw.randint(1, 3))]
        draw.shuffle(labels)
        columns = {draw.choice(_HEADINGS.get(label) or list(_OTHERS)): label for label in labels}
        text, entities = "\t".join(columns), []
        for _ in range(draw.randint(1, 4)):
            for i, (heading, label) in enumerate(columns.items()):
                cell = draw.choice(names[label] if label else _OTHERS[heading])
                text += ("\t" if i else "\n") + cell
                if label:
                    entities.append(Entity(len(text) - len(cell), len(text), label, cell))
        yield Document(text, entities=tuple(entities))
