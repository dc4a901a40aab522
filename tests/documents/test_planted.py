"""A different name is planted in every place that can hold text, and looked for by other tools.

As no name stands twice, one is masked only if its own place was tagged or dropped.
"""

import base64
import email
import email.policy
import io
import re
from itertools import count

import openpyxl
import pptx
import pytest
from lxml import etree
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.formatting.rule import Rule
from openpyxl.styles import Font, NamedStyle
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.scenario import InputCells, Scenario, ScenarioList
from openpyxl.worksheet.table import Table
from PIL import Image, PngImagePlugin
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from tests.paperwork import (
    docx,
    line,
    mail,
    outlook,
    paragraph,
    pdf,
    photograph,
    picture_of,
    run,
    stream,
    text_of,
    unzipped,
    word_part,
    workbook,
    xlsx,
    zipped,
)

PLANTED = "[Qq]z[a-j]{4}"
_numbers = count()


def name():
    return "Qz" + "".join(chr(ord("a") + int(digit)) for digit in f"{next(_numbers):04}")


def planted(text):
    """With a new name for each §."""
    return re.sub("§", lambda _: name(), text)


def leaks(data):
    """Each name that is left, in whatever the bytes decode to, with the text before it."""
    if data.startswith(b"PK"):
        return [
            one
            for path, part in unzipped(data).items()
            for one in leaks(path.encode() + b" ") + leaks(part)
        ]
    if data.startswith((b"From ", b"Subject: ", b"From: ")):
        parts = list(email.message_from_bytes(data, policy=email.policy.default).walk())
        outer = [" ".join([*one.values(), one.preamble or "", one.epilogue or ""]) for one in parts]
        inner = [one.get_payload(decode=True) or b"" for one in parts]
        whole = b" " + data.partition(b"\n")[0] + " ".join(outer).encode()
        return [one for part in (whole, *inner) for one in leaks(part)]
    found = re.findall(rf"(?s).{{0,40}}{PLANTED}", data.replace(b"\0", b"").decode("latin-1"))
    for inline in re.findall(rb"base64,([\w+/=]+)", data):
        found += leaks(base64.b64decode(inline))
    return found


def everywhere(data):
    """A package with a name in every attribute and in every element that has no children."""
    parts = unzipped(data)
    for path in (path for path in parts if path.endswith(".xml") and path[0] != "["):
        root = etree.fromstring(parts[path])
        for element in root.iter(etree.Element):
            for key in element.keys():  # noqa: SIM118
                if not re.search("relationships|compatibility|XML|Requires", key):
                    element.set(key, name())
            element.text = None if len(element) else name()
        root.append(etree.Comment(name()))
        etree.SubElement(root, f"{{urn:{name()}}}{name()}", {name(): name()})
        parts[path] = etree.tostring(root)
    return zipped(parts | {f"{name()}.xml": f"<a>{name()}</a>"})


# The elements of WordprocessingML, DrawingML and VML that have an attribute of type string.
WORD_VALUES = (
    "alias tag name aliases basedOn next link pStyle rStyle tblStyle styleLink numStyleLink "
    "lvlText  tblCaption tblDescription listEntry default helpText statusText entryMacro "
    "exitMacro format  dateFormat docPart docPartGallery docPartCategory description altName "
    "title attachedSchema  clickAndTypeStyle defaultTableStyle decimalSymbol listSeparator "
    "encoding connectString query "
)
WORD_MARKUP = """
<w:bookmarkStart w:name="§"/>
<w:hyperlink w:anchor="§" w:tooltip="§" w:tgtFrame="§" w:docLocation="§"/>
<w:fldSimple w:instr=' AUTHOR "§" '/><w:listItem w:displayText="§" w:value="§"/>
<w:permStart w:ed="§"/><w:smartTag w:element="§" w:uri="§"><w:smartTagPr>
<w:attr w:name="§" w:val="§"/></w:smartTagPr></w:smartTag><w:customXml w:element="§"/>
<w:ins w:author="§"/><w:moveToRangeStart w:name="§" w:author="§"/>
<w:rFonts w:ascii="§" w:hAnsi="§" w:cs="§" w:eastAsia="§"/><w:style w:styleId="§"/>
<w:caption w:name="§"/><w:dataBinding w:xpath="§"/><w:docVar w:name="§" w:val="§"/>
<w:comboBox w:lastValue="§"/><w:r><w:fldChar/>
<w:instrText> MERGEFIELD § \\b "§"</w:instrText><w:delInstrText>XE §</w:delInstrText></w:r>
<v:shape id="§" alt="§" title="§" href="§" style="font-family:'§'"><v:textpath string="§"/>
<v:imagedata r:id="image" title="§" src="§"/></v:shape><w:hyperlink r:id="hyperlink"/>"""


def word_file():
    body = paragraph(name(), WORD_MARKUP.strip(), run("§", tag="delText"))
    body += "".join(f'<w:{element} w:val="§"/>' for element in WORD_VALUES.split())
    kinds = "header footer footnotes endnotes comments glossaryDocument settings customXml unknown"
    parts = {k: (f"{name()}.xml", word_part(k, paragraph(name()))) for k in kinds.split()}
    parts |= {
        "image": (f"media/{name()}.jpeg", photograph(name())),
        "hyperlink": (f"https://a.example/{name()}", None),
        "font": ("fonts/font1.odttf", name()),
    }
    return docx(planted(body), parts, {"core-properties": ("c.xml", planted("<p a='§'>§</p>"))})


def excel_file():
    title, defined, style = name(), name(), NamedStyle(name())
    formulas = [f"='{title}'!A1&\"§\"", f"={defined}+§", "=[1]§!A1", "='[§.xlsx]§'!A1"]
    rows = [[name(), name()], [name(), 1], list(map(planted, formulas))]
    book = workbook(**{title: rows})
    sheet = book.active
    book.defined_names[defined] = DefinedName(
        defined, name(), name(), name(), name(), name(), attr_text=planted('"§"')
    )
    book.properties.title = book.code_name = sheet.sheet_properties.codeName = name()
    sheet["A2"].comment, sheet["A2"].style = Comment(name(), name()), style
    sheet["B2"].number_format, sheet["B2"].font = planted('0 "§"'), Font(name())
    sheet["A3"].number_format = "0" + "".join(f"\\{letter}" for letter in name())
    sheet["A1"].hyperlink = Hyperlink("A1", planted("§!A1"), name(), name(), target=planted("/§"))
    sheet.oddFooter.left.text, sheet.oddFooter.left.font = name(), name()
    sheet.add_table(Table(displayName=name(), ref="A1:B2", comment=name()))
    sheet.auto_filter.ref = "A1:B2"
    sheet.auto_filter.add_filter_column(0, [name()])
    texts = {key: name() for key in ("prompt", "promptTitle", "error", "errorTitle")}
    sheet.add_data_validation(DataValidation("list", planted('"§,§"'), sqref="C1", **texts))
    sheet.conditional_formatting.add(
        "A1", Rule("containsText", text=name(), formula=[planted('"§"')])
    )
    sheet.scenarios = ScenarioList([Scenario([InputCells("A1", val=name())], name(), user=name())])
    chart = BarChart()
    chart.title, chart.x_axis.title = name(), name()
    chart.add_data(Reference(sheet, 2, 1, 2, 2), titles_from_data=True)
    sheet.add_chart(chart)
    return xlsx(book)


def slides():
    deck = pptx.Presentation()
    deck.core_properties.author = deck.slide_master.name = name()
    deck.slide_master.shapes[0].text = deck.slide_layouts[3].placeholders[0].text = name()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text, slide.name = planted("Report by §"), name()
    slide.shapes.title.click_action.hyperlink.address = planted("https://a.example/§")
    slide.notes_slide.notes_text_frame.text = planted("Thank §")
    slide.shapes.add_picture(io.BytesIO(photograph(name())), 0, 0).name = name()
    slide.shapes.add_table(1, 1, 0, 0, 900_000, 900_000).table.cell(0, 0).text = name()
    slide.shapes.add_ole_object(io.BytesIO(name().encode()), name(), 0, 0, 9000, 9000)
    data = CategoryChartData()
    data.categories = [name()]
    data.add_series(name(), [1])
    slide.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 900_000, 900_000, data)
    deck.save(out := io.BytesIO())
    return out.getvalue()


# Those of the HTML standard's index of attributes that take text, an id or a URL.
HTML_ATTRIBUTES = (
    "abbr accept accesskey action alt aria-description aria-label autocomplete cite class content "
    "data  data-who datetime dirname download for form formaction headers href hreflang id is "
    "itemid itemprop  label lang list media name onclick pattern ping placeholder poster rel role "
    "sizes slot src srcdoc  srcset summary target title type usemap value align face color "
)


def web_page():
    inline = base64.b64encode(planted("<svg><text>§</text></svg>").encode()).decode()
    tags = ("a", "img", "input", "td", "font", "link", "meta", "area", "source")
    elements = "".join(
        f'<{tag} {key}="§"></{tag}>' for tag in tags for key in HTML_ATTRIBUTES.split()
    )
    return planted(
        '<!DOCTYPE html PUBLIC "§"><?§?><!--§--><title>§</title><style>/*§*/ @import "§";'
        '.§, #§, §, [a="§"] {--§: §; content: "§" "§"; font: 1em §; background: url(§)}'
        "@font-face {font-family: §} @keyframes § {} @media (§) {p {color: red}}</style>"
        f'<script>§</script><§ §>§</§><p hidden style="font-family: §; mso-a: §">§</p>{elements}'
        f'<img src="data:image/svg+xml;base64,{inline}"><svg><desc>§</desc><text>§</text></svg>'
        "<noscript>§</noscript><template>§</template><textarea>§</textarea><select><option>§</select>"
    )


def message():
    headers = "Subject Comments Keywords Received X-Mailer List-Id Organization Thread-Topic"
    addresses = "From Sender Reply-To To Cc Bcc Resent-From Disposition-Notification-To"
    own = {key: name() for key in headers.split()}
    own |= {key: planted("§ <§@§.example> (§)") for key in addresses.split()}
    own |= {key: planted("<§@§>") for key in ("Message-ID", "References")}
    attachments = {
        f"{name()}.txt": name(),
        planted("§.§"): name(),
        name(): mail(name(), Subject=name()),
    }
    letter = mail(name(), web_page() + '<img src="cid:logo">', attachments, **own)
    letter.add_attachment(photograph(name()), "image", "jpeg", cid="<logo>", filename=name())
    letter.add_attachment(
        name().encode(), "text", name(), filename="a.txt", params={name(): name()}
    )
    letter.preamble, letter.epilogue = name(), name()
    letter.set_boundary(name())
    return bytes(letter).replace(b"\n", planted("\nDate: 4 Mar 2024 09:00 +0000 (§)\n").encode(), 1)


def outlook_message():
    inner = {0x37: name(), 0x1000: name()}
    attachments = {f"{name()}.docx": word_file(), name(): inner}
    own = {0x37: name(), 0x1000: planted("Ask §."), 0x0C1A: name(), 0x5D01: planted("§@a.example")}
    return outlook(
        own | {0x70: name(), 0x7D: planted("X-Who: §\n")},
        {name(): planted("§@a.example")},
        attachments,
    )


def transcript():
    return planted(
        "WEBVTT §\n\nNOTE §\n\nSTYLE\n::cue(v[voice='§']) {}\n\n§\n"
        "00:01.000 --> 00:02.000 region:§ align:left\n<v.§ §>Ask <c.§>§</c> <lang §>now</lang>\n"
    )


def archive():
    return zipped(
        {
            planted("§/§.txt"): name(),
            "b.zip": zipped({planted("§.docx"): word_file()}),
            planted("§.exe"): name(),
        }
    )


FILES = {
    "a.docx": word_file,
    "everywhere.docx": lambda: everywhere(word_file()),
    "a.xlsx": excel_file,
    "a.pptx": slides,
    "everywhere.pptx": lambda: everywhere(slides()),
    "a.html": web_page,
    "a.xhtml": web_page,
    "a.eml": message,
    "a.mbox": lambda: planted("From §@a.example Mon Mar  4 09:00:00 2024\n").encode() + message(),
    "a.msg": outlook_message,
    "a.vtt": transcript,
    "a.srt": lambda: planted('1\n00:00:01,000 --> 00:00:02,000 §\n<font face="§">§</font>\n\n§\n'),
    "a.zip": archive,
}


@pytest.mark.parametrize("file_name", FILES)
def test_no_planted_name_is_left(redact, file_name):
    data = FILES[file_name]()
    assert leaks(data if isinstance(data, bytes) else data.encode())
    copy = redact(file_name, data, PLANTED, patterns=False)
    assert leaks(copy.data) == []
    assert b"PER" in b"".join(
        unzipped(copy.data).values() if copy.data[:2] == b"PK" else [copy.data]
    )


def test_masked_office_files_open_in_other_libraries(redact):
    deck = pptx.Presentation(redact("a.pptx", slides(), PLANTED).path)
    assert deck.slides[0].shapes.title.text == "Report by [PER]"
    assert deck.slides[0].notes_slide.notes_text_frame.text == "Thank [PER]"
    sheet = openpyxl.load_workbook(redact("a.xlsx", excel_file(), PLANTED).path).active
    assert sheet["A3"].value == f"='{sheet.title}'!A1&\"[PER]\""


def test_no_keyword_of_the_markup_is_masked_whatever_the_model_says(redact):
    copy = redact("a.pptx", slides(), r"\w+")
    holders = re.findall(
        rb'<(?:\w+:)?(\w+) [^<>]*?(\w+)="[^"]*\[PER', b"".join(unzipped(copy.data).values())
    )
    assert {key for _, key in holders} <= {b"name", b"descr"}


def test_no_planted_name_is_left_in_a_pdf(redact, poppler):
    objects = [
        "<< /Author (§) /Title (§) >>",
        "<< /Subtype /Text /Contents (§) /T (§) /Rect [400 700 420 720] >>",
        "<< /Subtype /Link /A << /S /URI /URI (§) >> /Rect [0 0 9 9] >>",
        "<< /Subtype /Widget /FT /Tx /T (§) /TU (§) /V (§) /Rect [300 600 400 620] >>",
        "<< /First << /Title (§) >> >>",
        stream(name(), "/Type /Metadata"),
    ]
    content = [line(72, 700, "Ask §"), "/P << /Alt (§) >> BDC 3 Tr", line(72, 600, "§"), "EMC % §"]
    data = pdf(
        list(map(planted, content)),
        objects=list(map(planted, objects)),
        page="/Annots [5 0 R 6 0 R 7 0 R]",
        catalog="/Outlines 8 0 R /Metadata 9 0 R /AcroForm << /Fields [7 0 R] >>",
        trailer="/Info 4 0 R",
    )
    copy = redact("a.pdf", data, PLANTED)
    assert leaks(copy.data) == [] and set(poppler(copy.path).split()) == {"Ask", "[PER]"}


@pytest.mark.parametrize("extension", ["jpg", "png", "tif"])
def test_no_planted_name_is_left_in_a_picture(redact, extension):
    pytest.importorskip("rapidocr")
    image = picture_of(pdf(line(20, 700, "We paid Odo Varnick", 24))).crop((0, 100, 600, 260))
    exif, about = Image.Exif(), PngImagePlugin.PngInfo()
    exif[0x013B], exif[0x010E] = name(), name()
    about.add_text("Author", name())
    options = {
        "jpg": {"format": "JPEG", "comment": name(), "xmp": name().encode()},
        "png": {"format": "PNG", "pnginfo": about},
        "tif": {"format": "TIFF", "save_all": True, "append_images": [image]},
    }[extension]
    image.save(out := io.BytesIO(), exif=exif, **options)
    copy = redact(f"a.{extension}", out.getvalue())
    assert leaks(out.getvalue()) and not leaks(copy.data)
    with Image.open(copy.path) as new:
        n_pages = getattr(new, "n_frames", 1)
        assert (new.format, new.size, n_pages) == (
            options["format"],
            image.size,
            1 + (extension == "tif"),
        )
    seen = text_of(copy.path.name, copy.data)
    assert seen.count("We paid") == n_pages and "Varn" not in seen


def test_no_planted_name_is_left_in_what_libreoffice_converts(redact, libreoffice):
    rtf = (
        r"{\rtf1{\info{\author §}{\title §}}{\header §\par}Ask §{\footnote §}"
        r"{\v §}{\*\bkmkstart §}{\field"
        r'{\*\fldinst HYPERLINK "http://a.example/§"}{\fldrslt §}}\par}'
    )
    copy = redact("a.rtf", planted(rtf), PLANTED, patterns=False)
    assert copy.path.name == "a.docx" and leaks(copy.data) == []
    assert "Ask [PER]" in text_of("a.docx", copy.data)
