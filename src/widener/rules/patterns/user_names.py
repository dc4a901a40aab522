"""User names: in a home folder's path, after an @, in a URL, or after a word such as "login"."""

from collections.abc import Iterator

from widener.document import Span
from widener.rules.patterns.secrets import is_filler
from widener.rules.shapes import WORD, any_of, shape

_NAME = r"\w(?:[\w.\-]{0,62}\w)?(?!\w)"
_SLASH = r"(?: {0,3}[\\/]{1,4})"  # a backslash may be escaped, or blanked where it was
_SHARED = any_of("public default shared all_users guest user username admin administrator runner")
_HOME = shape(
    r"(?:(?:(?<=\b[A-Za-z]: {0,3}\\{0,3})[\\/](?i:users)|[\\/](?:Users|Documents and Settings)"
    rf"|(?<![\w.]|//)/home|(?<=/usr|/var|/export|/mnt|file://)/home|\\home\$?){_SLASH})"
    rf"(?!(?i:{_SHARED})(?![\w.\-]))"
    rf"(?P<value>\w[\w.'\-]{{0,30}}+(?: [\w.'\-]{{1,30}}+){{1,2}}(?=\\)"
    rf"|\p{{Lu}}\w{{1,30}}+ \p{{Lu}}[\w'\-]{{1,30}}+(?=/)|{_NAME})"
)
_NOT_HANDLES = any_of(  # code, and calls to a whole room
    "media import charset font-face keyframes param return returns throws override property "
    "staticmethod classmethod dataclass test deprecated author see type todo echo article "
    "all here channel everyone team home work noon"
)
_HANDLE = shape(
    rf"@(?<!(?:{WORD}|[@./\\}}\]])@|\S>@)(?!(?i:{_NOT_HANDLES})(?![\w\-]))"
    rf"(?=[\p{{L}}_]\w)(?>{_NAME})(?![(/@])"
)
_IN_URL = shape(rf"://(?P<value>{_NAME})(?::[^\s/@]{{1,128}}+)?@")
_NAMED = shape(
    r"(?=[uUlLsShH])(?<!\p{L})"
    r"(?i:(?P<plainly>user[ _\-]?(?:name|id)|screen[ _]?name|log[io]n[ _](?:name|id))"
    r"|log[io]n|(?:log|sign)(?:ged|ed)? (?:in|on) as|user|uid|handle(?= ?:| is| was))\b[\"']?"
    r"(?:(?P<equals>=)|[ \t]{0,9}(?P<colon>[:=])[ \t]{0,24}|(?: is| was)?\s{1,22})"
    rf"(?P<quote>[\"'`\u2018\u201c])?(?P<value>(?:\w{{1,20}}\\{{1,2}})?(?>{_NAME}))(?![@(/]|:\S)"
)
_JOINED = shape(r"\p{L}{2}[\d\\_]|\p{L}[._]\p{Ll}{2}|\b\p{L}\d{3}")
_FIELD_END = shape(r"[ \t]{0,9}(?:[\r\n,;|/)]|\.?$|\.\s|(?i:pass|pw))")


def find_user_names(text: str) -> Iterator[Span]:
    yield from (match.span("value") for match in _HOME.finditer(text))
    yield from (match.span() for match in _HANDLE.finditer(text))
    yield from (match.span("value") for match in _IN_URL.finditer(text))
    for match in _NAMED.finditer(text):
        value = match["value"]
        is_field = match["colon"] and (match["quote"] or _FIELD_END.match(text, match.end()))
        is_given = (
            match["equals"]
            or (is_field and (match["plainly"] or value.islower()))
            or (match["quote"] and match["plainly"])
        )
        if (is_given or _JOINED.search(value)) and len(value) > 2 and not is_filler(value):
            yield match.span("value")
