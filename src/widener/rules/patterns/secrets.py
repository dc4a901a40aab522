"""Passwords, PINs, keys and tokens: by their own form, or as the value of a word that names one."""

from collections.abc import Iterator

import regex

from widener.document import Span
from widener.rules.figures import is_quantity
from widener.rules.shapes import WIDE_GAP, any_of, shape

_PRIVATE = r"[A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
_KEY_BLOCK = shape(  # one that is cut short ends with its last line of base64
    rf"-----BEGIN {_PRIVATE}(?:(?:[^\-]|-(?!----))*+-----END {_PRIVATE}"
    r"|(?:\s++[A-Za-z\d+/=]{16,}+)++)"
)
_TOKEN = shape(
    r"(?=[eAgsrxhnS])(?<![\w\-])(?:eyJ[\w\-]{8,}+\.[\w\-]{8,}+(?:\.[\w\-]++)*+"  # JWT
    r"|A[KS]IA[A-Z\d]{16}\b|SG\.[\w\-]{16,}+\.[\w\-]{16,}+"
    r"|(?:AIza|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[sr]k_(?:live|test)_|sk-|hf_|npm_)"
    r"(?=[\w\-]{0,40}\d)[\w\-]{16,}+)"
)
_CREDENTIALS = shape(
    r"://[^\s/:@]{0,64}+:(?P<value>[^\s/]{1,128})@[\w\[]"
    r"|(?:Bearer|bearer|(?<=(?i:authorization)\W{1,5})(?:Basic|Token))"
    rf"{WIDE_GAP}(?!\d{{1,4}}-\p{{Ll}}{{1,20}}\b(?!-))(?=[\w.+/\-]{{0,40}}(?:[\d=]|[a-z][A-Z]))(?P<value>(?:\.?[\w+/~=\-]){{8,}}+)"
)

_LOCKS = any_of(
    "access security verification confirmation authentication auth door gate alarm entry safe "
    "keypad keysafe lock lockbox unlock login sign-in one-time recovery backup reset activation "
    "2fa mfa sms"
)
_KEYS = any_of("api access secret private account licence license product encryption auth signing")
_CUE = shape(  # a word, or a part of dbPassword or APIKEY
    r"(?=(?i:p[aiw]|otp|c[orv]|key|tok|sec|aut))"
    r"(?:(?<!\p{L})|(?<=\p{Ll})(?=\p{Lu})|(?<=PG|(?i:db|api|access|secret)))"
    r"(?i:(?P<word>pass(?:word|wd|phrase| phrase)|pwd|pw)"
    r"|(?P<number>pass ?code|pin|otp|cv[vc]2?|key ?safe"
    rf"|(?<={_LOCKS}[ _]?)(?:code|combination))"
    rf"|(?P<key>(?<={_KEYS}[ _\-]?)(?:key|token)"
    r"|(?<=[_\-])(?:secret|token|pass)|(?:secret|token|pass)(?==))"
    r"|key|token|secret|pass|auth|cookie|credentials?)(?![\p{L}\d])"
)
_LINKS = any_of("is was be been has will now still reset changed set to as number code no")
_SETTING = shape(r"[\"'*#]{0,2}(?:(?P<equals>=)|[ \t]{0,24}(?:=>|:=|[:=])\*{0,2}[ \t]{0,24})")
_PROSE = shape(  # "for the portal was reset to"
    r"(?:\s{1,22}(?:for|to|on|of)(?:\s{1,22}[\w'.\-]{1,30}){1,4}?(?=\s{1,22}(?:is|was)\b|:))?"
    rf"(?P<link>(?:\s{{1,22}}(?i:{_LINKS})\b){{0,5}})[ \t]{{0,9}}[:#(\-\u2013]?\s{{0,24}}+"
)
_QUOTED = shape(
    r"(?<!\w)[\"'`\u2018\u201c](?P<value>[^\s\"'`),][^\n\"'`\u201d\u2019]{0,255}+)[\"'`\u201d\u2019]"
)
_DIGITS = shape(r"(?P<value>\d{2,4}(?:[ \-]\d{2,4}){1,3}|\d{3,12})(?!\w|[.,:/\-]\d)")
_IN_VALUE = r"(?:(?![;&,]\w{1,30}=)[^\s\"<>`])"
_BARE = shape(rf"(?P<value>{_IN_VALUE}{{1,128}}+)")  # enough to judge it by
_WHOLE = shape(rf"{_IN_VALUE}++")
_FIELD_END = shape(r"[ \t]{0,9}(?:[\r\n]|$)")

# What stands in a secret's place: a state, a type, a variable, a call or a blank.
_STATES = any_of(
    "true false null nil none yes no n/a na tbc tbd required optional unknown invalid incorrect "
    "correct wrong expired missing empty hidden redacted removed masked reset changed unchanged "
    "forgotten locked failed failure success successful ok denied enabled disabled attached below "
    "above same default pending str string int text password passwd pwd secret_key token key "
    "username user name login"
)
_FILLER = shape(
    rf"(?i:{_STATES})|[\W_xX]++|\$[{{(].*|\$[A-Z_]++|%.*[%s]|[\[{{<].*[\]}}>]|(?i:your)[_\-].*"
    r"|[\w.]++[(\[].*|(?:self|os|args|config|settings|process|request)\..*|\w++://.*|~?/\w++/.*"
)
_MIXED = shape(r"\d.?\p{L}|\p{L}.?\d|\w[!@#$%^&*+=?]+\w")
_RANDOM = shape(r"\d\p{L}{1,3}\d|\p{Ll}\p{Lu}{1,3}\p{Ll}{1,2}[\p{Lu}\d]")


def find_secrets(text: str) -> Iterator[Span]:
    for pattern in (_KEY_BLOCK, _TOKEN):
        yield from (match.span() for match in pattern.finditer(text))
    for match in _CREDENTIALS.finditer(text):
        if not match["value"].startswith(("$", "{", "<", "*")):
            yield match.span("value")
    at = 0
    while cue := _CUE.search(text, at):
        span = _value(text, cue)
        at = span[1] if span else cue.end()
        if span:
            yield span


def is_filler(value: str) -> bool:
    return bool(_FILLER.fullmatch(value))


def _value(text: str, cue: regex.Match[str]) -> Span | None:
    setting = _SETTING.match(text, cue.end())
    is_set = setting is not None and not _FIELD_END.match(text, setting.end())
    lead = setting if is_set else _PROSE.match(text, cue.end())
    if not (lead and lead[0]):
        return None
    at = lead.end()
    quoted = _QUOTED.match(text, at)
    match = quoted or (cue["number"] and _DIGITS.match(text, at)) or _BARE.match(text, at)
    if not match:
        return None
    value = match["value"] if quoted else _without_punctuation(match["value"])
    start, end = match.start("value"), match.start("value") + len(value)
    if len(value) < (6 if cue["key"] else 3) or is_filler(value):
        return None
    is_stated = is_set or bool(lead["link"]) or ":" in lead[0]
    is_whole_field = is_set and (lead["equals"] or _FIELD_END.match(text, end))
    if not (cue["word"] or cue["number"] or cue["key"]):  # "key" and "token" mean other things too
        plainly = len(value) >= 12 and " " not in value and bool(_RANDOM.search(value))
    elif is_whole_field or (quoted and is_stated):
        plainly = True
    elif not _DIGITS.fullmatch(value):
        plainly = len(value) >= 5 and bool(_MIXED.search(value)) and not is_quantity(value)
    elif cue["number"]:  # "CVV 123", but not "pin 128"
        plainly = len(value) > 3 or is_stated or cue[0].isupper()
    else:  # not "the password 2024 policy"
        plainly = len(value) > (3 if is_stated else 4)
    if plainly and match.re is _BARE and (whole := _WHOLE.match(text, start)):
        end = start + len(_without_punctuation(whole[0]))
    return (start, end) if plainly else None


def _without_punctuation(value: str) -> str:
    """An exclamation mark stays, since so many passwords end in one."""
    unopened = "".join(closer for opener, closer in ("()", "[]", "{}") if opener not in value)
    return value.rstrip(".,;:?'\u2019\u201d" + unopened)
