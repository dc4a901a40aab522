"""The few words that splitting needs to know. Other languages go by case and punctuation."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Abbreviations that keep their full stop, in any case.
TITLES = _words("mr mrs ms mx dr prof messrs mme mlle st mt")
SUFFIXES = _words("jr sr inc corp ltd pty pvt bros sdn bhd esq dept univ assn blvd ph.d")
# These are also words or names, so they keep it only before a name or a number.
RANKS = _words(
    "gen lt col maj capt sgt cpl pte adm cmdr brig sen rep gov pres rev fr hon amb atty det insp "
    "supt ft pt ste vs"
)
NUMBERED = _words("jan feb apr aug sep sept oct nov dec no nos art sec fig vol pp para approx")

# What stands in lower case inside a name.
PARTICLES = _words(
    "al el ul ur ud ad as ash ibn bin abu van von der den de del della da di du la le"
)
# No sentence or item of a list ends in one of these.
LINKS = _words(
    "a an the and or but nor of to in on at by for from with into than that as its their our & "
    "between about"
)
# With a capital these open a sentence, and without one they go on with it after a dash.
OPENERS = _words(
    "the a an he she it we they you this that these those there his her its our their my in on at "
    "but and if when after as however please thank thanks who which what is was has had will said"
)
# With a name before it, one of these makes an adjective: Lisbon-based.
ADJECTIVAL = _words("based led owned backed born held run built made bound style wide like era")
