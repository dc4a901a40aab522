import time

import pytest

from widener.rules import Rules
from widener.rules.codes import unexplained_codes

RUNS = [
    *["1", "1 ", "1,", "a1-", "a@", "a @b. ", "{a,", "a=", "@a.", "1.2345, ", "011 ", "ref 123, "],
    *["born in A ", "born 1961, ", "password ", "key-", "pw=(", "Bearer a1", "://a:", "user="],
    *["eyJaaaaaaaa-", "-----BEGIN PRIVATE KEY----- a", "/home/", "1 May ", "1 A of "],
]


def seconds(text):
    began = time.process_time()
    Rules(True).find(text)
    list(unexplained_codes(text))
    return time.process_time() - began


@pytest.mark.parametrize("run", RUNS)
def test_time_is_linear_in_the_text(run):
    seconds(run * 20)  # loads what it needs
    short, long = (seconds(run * (length // len(run))) for length in (1000, 10_000))
    assert long < max(30 * short, 0.05)  # linear is 10 times, and quadratic 100
