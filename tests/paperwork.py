"""Small PDF, Word and Excel files and e-mails, built as the programs that people use build them."""

import io
import struct
import zipfile
from email.message import EmailMessage

import openpyxl
import pypdfium2 as pdfium
from PIL import Image

from widener.files.options import ReadOptions
from widener.files.source import Source
from widener.formats.corpus import documents

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    f'xmlns:v="urn:schemas-microsoft-com:vml" xmlns:r="{RELATIONSHIPS}"'
)
WORD_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"


def source(name, data, **options):
    data = data.encode() if isinstance(data, str) else data
    return Source(None, ReadOptions(**options), name=name, data=data)


def read(name, data, **options):
    return list(documents(source(name, data, **options)))


def text_of(name, data, **options):
    (document,) = read(name, data, **options)
    return document.text


def line(x, y, text, size=10, matrix="1 0 0 1"):
    return f"BT /F1 {size} Tf {matrix} {x} {y} Tm ({text}) Tj ET\n"


def column(x, lines, top=700, pitch=12):
    return [line(x, top - i * pitch, text) for i, text in enumerate(lines)]


def stream(content, entries=""):
    return f"<< {entries} /Length {len(content)} >>\nstream\n{content}\nendstream"


def pdf(*pages, page="", catalog="", trailer="", objects=()):
    """Pages from their content. The `objects` are numbered from 4; 3 is the font."""
    first = 4 + len(objects)
    kids = " ".join(f"{first + 2 * i} 0 R" for i in range(len(pages)))
    bodies = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
        *objects,
    ]
    for content in pages:
        bodies.append(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {len(bodies) + 2} 0 R"
            f" /Resources << /Font << /F1 3 0 R >> >> {page} >>"
        )
        bodies.append(stream("".join(content)))
    text, table = "%PDF-1.7\n", "0000000000 65535 f \n"
    for number, body in enumerate(bodies, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(bodies) + 1
    end = f"trailer\n<< /Size {size} /Root 1 0 R {trailer} >>\nstartxref\n{len(text)}\n%%EOF\n"
    return f"{text}xref\n0 {size}\n{table}{end}".encode("cp1252")


SCAN = "q 612 0 0 792 0 0 cm BI /W 2 /H 1 /BPC 8 /CS /G /F /AHx ID 80ff> EI Q\n"


def picture_of(data, index=0, scale=2):
    with pdfium.PdfDocument(data) as document:
        return document[index].render(scale).to_pil().convert("L")


def scanned(data, degrees=0):
    out = io.BytesIO()
    picture_of(data).rotate(degrees, expand=True).save(out, "PDF", resolution=144)
    return out.getvalue()


def photograph(artist):
    exif = Image.Exif()
    exif[0x013B] = artist
    Image.new("RGB", (8, 8), "red").save(out := io.BytesIO(), "JPEG", exif=exif, comment=artist)
    return out.getvalue()


def zipped(parts):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return out.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def run(text, style="", tag="t"):
    return f'<w:r><w:rPr>{style}</w:rPr><w:{tag} xml:space="preserve">{text}</w:{tag}></w:r>'


def paragraph(*runs):
    return f"<w:p>{''.join(one if one.startswith('<') else run(one) for one in runs)}</w:p>"


def word_part(root, content):
    return f"<w:{root} {NAMESPACES}>{content}</w:{root}>"


def _links(links):
    entries = "".join(
        f'<Relationship Id="{kind}" Type="{RELATIONSHIPS}/{kind}" Target="{target}"'
        + ' TargetMode="External"' * (":" in target)
        + "/>"
        for kind, target in links.items()
    )
    namespace = "http://schemas.openxmlformats.org/package/2006/relationships"
    return f'<Relationships xmlns="{namespace}">{entries}</Relationships>'


def docx(body, parts=None, about=None):
    """`parts` and `about` map a relationship's kind, which is its id too, to a name and data."""
    parts, about = parts or {}, about or {}
    return zipped(
        {
            "[Content_Types].xml": (
                '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
                '<Default Extension="xml" ContentType="application/xml"/>'
                '<Default Extension="rels" '
                'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
                '<Override PartName="/word/document.xml" '
                f'ContentType="{WORD_TYPE}.document.main+xml"/></Types>'
            ),
            "_rels/.rels": _links(
                {"officeDocument": "word/document.xml"} | {k: v[0] for k, v in about.items()}
            ),
            "word/document.xml": word_part("document", f"<w:body>{body}</w:body>"),
            "word/_rels/document.xml.rels": _links({k: v[0] for k, v in parts.items()}),
        }
        | {f"word/{name}": data for name, data in parts.values() if data}
        | dict(about.values())
    )


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def xlsx(book):
    book.save(out := io.BytesIO())
    return out.getvalue()


def mail(body, html=None, attachments=(), **headers):
    message = EmailMessage()
    for name, value in ({"Subject": "Note"} | headers).items():
        message[name.replace("_", "-")] = value
    message.set_content(body)
    if html:
        message.add_alternative(html, subtype="html")
    for name, data in dict(attachments).items():
        if isinstance(data, bytes):
            message.add_attachment(data, "application", "octet-stream", filename=name)
        else:
            message.add_attachment(data, filename=name)
    return message


def mbox(*messages):
    return b"".join(b"From odo@quorix.example Mon Mar  4 09:00:00 2024\n%b\n" % m for m in messages)


def outlook(texts, recipients=(), attachments=()):
    """A .msg file. `texts` are by their properties' numbers, and so is an attached message."""

    def storage(header, properties):
        streams, table = {}, bytes(header)
        for number, value in properties.items():
            kind = {str: 0x1F, bytes: 0x102, int: 3}[type(value)]
            if kind != 3:
                data = value.encode("utf-16-le") if kind == 0x1F else value
                streams[f"__substg1.0_{number:04X}{kind:04X}"], value = data, len(data)
            table += struct.pack("<HHIQ", kind, number, 6, value)
        return streams | {"__properties_version1.0": table}

    root = storage(32, texts)
    for i, (name, address) in enumerate(dict(recipients).items()):
        own = {0x3001: name, 0x39FE: address, 0x0C15: i + 1}
        root[f"__recip_version1.0_#{i:08X}"] = storage(8, own)
    for i, (name, data) in enumerate(dict(attachments).items()):
        is_file = isinstance(data, bytes)
        own = storage(8, {0x3707: name} | ({0x3701: data} if is_file else {}))
        inner = {} if is_file else {"__substg1.0_3701000D": storage(24, data)}
        root[f"__attach_version1.0_#{i:08X}"] = own | inner
    return _compound_file(root)


def _compound_file(root):
    """With sectors of 4,096 bytes, and each stream in the mini stream if it is shorter."""
    none, end = 0xFFFFFFFF, 0xFFFFFFFE
    large, small, entries = ([], bytearray(), 4096), ([], bytearray(), 64), []

    def store(place, data):
        table, held, size = place
        first, n = len(table), -(-len(data) // size)
        table += [*range(first + 1, first + n), end][:n]
        held += data.ljust(n * size, b"\0")
        return first if n else end

    def add(name, item, sibling):
        child = none
        for inner in item.items() if isinstance(item, dict) else ():
            child = add(*inner, child)
        data = b"" if isinstance(item, dict) else item
        start = store(small if len(data) < 4096 else large, data)
        entries.append([name, 1 if isinstance(item, dict) else 2, sibling, child, start, len(data)])
        return len(entries)  # the root comes first

    add("Root Entry", root, none)
    top = [*entries[-1][:1], 5, none, entries[-1][3], store(large, small[1]), len(small[1])]
    listing = b"".join(
        struct.pack("<64sHBB3I36xIQ", n.encode("utf-16-le"), 2 * len(n) + 2, k, 1, none, *rest)
        for n, k, *rest in [top, *entries[:-1]]
    )
    directory = store(large, listing)
    mini = store(large, struct.pack("<1024I", *small[0], *[none] * (1024 - len(small[0]))))
    at = len(large[0])
    table = struct.pack("<1024I", *large[0], 0xFFFFFFFD, *[none] * (1023 - at))
    numbers = 0, 1, directory, 0, 4096, mini, 1, end, 0, at, *[none] * 108
    head = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H6x118I", 62, 4, 0xFFFE, 12, 6, *numbers
    )
    return head.ljust(4096, b"\0") + bytes(large[1]) + table
