import pytest

from widener import UsageError
from widener.labels import TREE, Tree


def test_a_label_counts_as_the_nearest_of_its_ancestors():
    assert TREE.among("AUTHORITY", {"ORG", "PER"}) == "ORG"
    assert TREE.among("AUTHORITY", {"ORG", "AUTHORITY"}) == "AUTHORITY"
    assert TREE.among("ORG", {"AUTHORITY"}) is None


def test_a_users_label_is_grouped_as_its_parent_is():
    tree = Tree({"PATIENT": "PER", "CHILD": "PATIENT", "WARD": "ID"})
    assert [tree.grouping(one) for one in ("CHILD", "WARD", "SHIP")] == [
        "people",
        "values",
        "things",
    ]
    assert not TREE.is_person("PATIENT")
    assert TREE.is_person("Person")


@pytest.mark.parametrize("parents", [{"A": "B", "B": "A"}, {"A": "PRE"}, {"LAW": "PER"}])
def test_parents_must_lead_from_a_new_label_to_a_built_in_one(parents):
    with pytest.raises(UsageError, match="built-in label"):
        Tree(parents)
