"""A made-up corpus in which only another sentence tells a person from a firm."""

import random

from tests.tiny import NAMES
from widener import Document


def riddles(n_documents, seed=0):
    draw = random.Random(seed)
    documents = []
    for _ in range(n_documents):
        label, clue = draw.choice([("PER", "person"), ("ORG", "company")])
        sentences = [
            (["we", "saw", draw.choice(NAMES), "today"], ["O", "O", f"B-{label}", "O"]),
            (["the", clue, "was", "here"], ["O"] * 4),
        ]
        draw.shuffle(sentences)
        documents.append(Document.from_words(*zip(*sentences, strict=True)))
    return documents
