"""The words that formats and writers supply themselves. They name no one, so they are structure."""

import re

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_a-zA-Z]+")
_DATE_PICTURE = re.compile(r"(?:\b(?:d+|M+|y+|H+|h+|m+|s+|am|pm|AM|PM)\b\W*+)++")
_LONG_NUMBER = re.compile(r"\d{6}|\d{3}\D\d{3}")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_WRITTEN = _words(
    "from sender reply to cc bcc date subject author masked invalid at picture removed attachment "
    "this page could not be read so it is withheld"
)
# What Office and LibreOffice call their styles, shapes, layouts, parts and field switches.
_NAMED = _words(
    """abstract accent acronym action address agenda alphabetic alt anchor and animation annotation
    app arabic area arrow authorities auto axis back background bad balloon bar bibliography big
    blank block body book bookmark border bottom box break bullet bullets button cache calculation
    callout caps caption card cell center centered chain char characters charformat chart charts
    check circle cite classic click closing code color colorful colors column columns com comma
    comment comments compact comparison connector contemporary content contents continue control
    core cover currency custom dark data database default definition design diagram diagrams direct
    doc document draw drawing drawings drop edit effects elbow elegant emphasis end endnote endnotes
    envelope equations ex excel explanatory extended extensible external false field figure figures
    filter first firstparagraph followed font footer footers footnote footnotes for form format
    frame freeform general glossary go good google graphic graphics grid group handout hashtag
    header headerand headers heading headings hlk hlt horizontal html hyperlink id ids image impress
    in indent index input inside intense internet jpeg keyboard label last layout layouts left
    legend level libre light line link linked links list lower macro mail main map master masters
    media medium mention mergeformat mergeformatinet message move name neutral no normal note notes
    num number numbering numbers object objects of office on one only open ordinal other out outline
    output oval page pages panel paragraph part percent person persons pivot placeholder plain plus
    png point power ppt pr preformatted pres presentation preview print professional props quick
    quotation quotations quote rect rectangle ref reference rel rels return revision right roman
    rounded row salutation sample screen section settings shading shape shapes shared sheet sheets
    show signature simple size slicer slide slides smart source spacing standard straight strikeout
    strings strong style styles subscript subtitle subtle summary superscript symbol symbols table
    tables teletype term text texts theme threaded three tight timeline title titles toa toc top
    total true two type typewriter unique unresolved upper variable verbatim vertical view visited
    vml warning watermark watermarks web widescreen with word workbook worksheet worksheets ww xl
    xml"""
)
_FAMILIES = (
    "agency|algerian|andale|angsana|apple|aptos|arial|arimo|avenir|bahnschrift|baskerville|"
    "batang|blinkmacsystemfont|bodoni|book antiqua|bookman|browallia|brush script|calibri|"
    "caladea|cambria|candara|carlito|century|comic sans|consolas|constantia|corbel|cordia|"
    "courier|daunpenh|dejavu|dengxian|dokchampa|dotum|ebrima|estrangelo edessa|euphemia|"
    "franklin gothic|free|futura|gadugi|garamond|gautami|geneva|georgia|gill sans|grandview|"
    "gulim|helvetica|impact|inter|iskoola pota|javanese|kalinga|kartika|latha|lato|"
    "leelawadee|liberation|linux libertine|lohit|lucida|malgun|mangal|meiryo|menlo|"
    "microsoft|p?mingliu|monaco|mongolian baiti|monotype|montserrat|moolboran|ms|mv boli|"
    "myanmar|myriad|nirmala|noto|nyala|open ?sans|opensymbol|palatino|phagspa|"
    "plantagenet cherokee|raavi|roboto|rockwell|segoe|shruti|n?simsun|simhei|source|sylfaen|"
    "symbol|tahoma|tenorite|times|trebuchet|tunga|tw cen|ubuntu|verdana|vrinda|webdings|"
    "wingdings|yu|sans|serif|monospace|cursive|fantasy|system|ui|inherit|initial|unset|"
    "starsymbol|droid"
)
_CUTS = (
    "antiqua|black|body|bold|book|cjk|code|color|condensed|console|cs|cyr|demi|devanagari|display|"
    "emoji|face|fb|gothic|grande|headings|heavy|himalaya|historic|italic|jhenghei|le|light|linotype|"
    "math|medium|mincho|mono|monospace|ms|mt|narrow|neue|new|next|nova|old|pgothic|pro|ps|regular|"
    "roman|rounded|sans|sc|schoolbook|script|semibold|semilight|serif|style|symbol|system|tai|tc|text|"
    "typewriter|ui|uighur|unicode|upc|yahei|yi baiti|corsiva|lue|\\d"
)
_FONT = re.compile(
    rf"[-@]?(?:{_FAMILIES})(?:[ -]?(?:{_CUTS}))*"
    "|宋体|新細明體|맑은 고딕|(?:等线|游ゴシック|游明朝)(?: light)?"
    "|\uff2d\uff33 \uff30?(?:ゴシック|明朝)",
    re.I,
)


def is_own(text: str) -> bool:
    """Whether it has only such words, as "Heading1Char" and "Text Box 2" have."""
    words = [
        word.lower()
        for word in _WORD.findall(text.replace("WaterMark", ""))
        if word[1:] or not word.isascii()
    ]
    if not words or _DATE_PICTURE.fullmatch(text):
        return not _LONG_NUMBER.search(text)
    return all(word in _NAMED or word in _WRITTEN for word in words)


def is_font(name: str) -> bool:
    """Whether it is a well-known one. A font may be Georgia, where a person or a place may not."""
    return bool(_FONT.fullmatch(name.strip()))
