import pandas
import pytest

from widener import Document, InputError, UsageError

TEXTS = ["Angela Merkel flew to Paris.", "It rained.", "Siemens grew."]


def test_a_frame_is_refused_with_the_remedy(tagger):
    with pytest.raises(UsageError, match=r'frame\["text"\]'):
        tagger.tag_many(pandas.DataFrame({"text": TEXTS}))


def test_a_series_is_tagged_as_a_list_is(tagger):
    assert list(tagger.tag_many(pandas.Series(TEXTS, [7, 8, 9]))) == list(tagger.tag_many(TEXTS))


@pytest.mark.parametrize("bad", [None, float("nan"), pandas.NA, 5])
def test_a_row_with_no_text_is_named(tagger, bad):
    with pytest.raises(InputError, match="row 'second'"):
        tagger.tag_many(pandas.Series(["a", bad], ["first", "second"], object))


def test_a_table_of_entities_joins_its_frame(tagger):
    frame = pandas.DataFrame({"body": TEXTS, "year": [1, 2, 3]}, index=[30, 20, 10])
    joined = tagger.tag_frame(frame, "body").join(frame)
    assert joined[["text", "label", "year"]].to_numpy().tolist() == [
        ["Angela Merkel", "PER", 1],
        ["Paris", "LOC", 1],
        ["Siemens", "ORG", 3],
    ]
    assert list(tagger.tag_frame(TEXTS).index) == [0, 0, 2]
    assert list(tagger.tag_frame([Document(TEXTS[2], "a.txt")]).index) == ["a.txt"]
    assert tagger.tag_frame([]).dtypes.equals(tagger.tag_frame(TEXTS).dtypes)
    with pytest.raises(UsageError, match="'body', 'year'"):
        tagger.tag_frame(frame)
