"""Pictures that stay in a masked file, without what a camera or an editor wrote into them."""

import io

from PIL import Image

_ORIENTATION = 0x0112
KEPT = "a picture, kept unread"


def bare(data: bytes) -> bytes | None:
    """The pixels alone, or None for a drawing (EMF, SVG), which holds its text as text."""
    out = io.BytesIO()
    try:
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "BMP", "WEBP")) as image:
            image.load()
            exif = Image.Exif()
            if orientation := image.getexif().get(_ORIENTATION):
                exif[_ORIENTATION] = orientation
            image.info = {key: image.info[key] for key in image.info.keys() & {"transparency"}}
            kind = "JPEG" if image.format == "MPO" else image.format  # a phone's photograph
            image.save(out, kind, quality=92, exif=exif)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    return out.getvalue()
