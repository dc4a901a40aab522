import random

import pycountry
import schwifty

from widener.rules.patterns.checksums import iban


def test_every_country_that_schwifty_knows_is_judged_as_it_judges():
    chance, n_countries = random.Random(0), 0
    for country in ["XK", *(one.alpha_2 for one in pycountry.countries)]:
        try:
            valid = str(schwifty.IBAN.random(country, chance))
        except schwifty.exceptions.InvalidCountryCode:
            assert not any(iban(f"{country}{n:02}{'1' * 18}") for n in range(100))
            continue
        n_countries += 1
        assert iban(valid)
        for other in (
            valid[:-1],
            valid + "0",
            *(f"{country}{n:02}{valid[4:]}" for n in range(100)),
        ):
            assert iban(other) == schwifty.IBAN(other, allow_invalid=True).is_valid, other
    assert n_countries > 120
