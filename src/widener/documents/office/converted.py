"""Office's old formats, RTF and OpenDocument, which LibreOffice turns into a kind that we read."""

import os
import shutil
import signal
import subprocess
import tempfile
import threading
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from widener.documents.whole import content
from widener.files.source import Source

_MAX_BYTES = 200_000_000
_SECONDS = 300
_MAC = "/Applications/LibreOffice.app/Contents/MacOS/soffice"
_WINDOWS = "C:/Program Files/LibreOffice/program/soffice.exe"
# The filter is named, as LibreOffice would take a web page for one, and fetch its styles.
_FILTERS = {
    b"\xd0\xcf\x11\xe0": {"docx": "MS Word 97", "xlsx": "MS Excel 97", "pptx": "MS PowerPoint 97"},
    b"PK\x03\x04": {"docx": "writer8", "xlsx": "calc8", "pptx": "impress8"},
    b"{\\rt": {"docx": "Rich Text Format"},
}
_SETTINGS = {  # no macros, and nothing that a file links to
    "Common/Security/Scripting": {
        "DisableMacrosExecution": "true",
        "DisableActiveContent": "true",
        "MacroSecurityLevel": "3",
        "BlockUntrustedRefererLinks": "true",
    },
    "Writer/Content/Update": {"Link": "2"},
    "Calc/Content/Update": {"Link": "1"},
}
_LOCK = threading.Lock()  # a profile serves one LibreOffice at a time


def program() -> str | None:
    return next(filter(None, map(shutil.which, ("soffice", "libreoffice", _MAC, _WINDOWS))), None)


def converted(source: Source, kind: str) -> bytes:
    """`kind` is docx, xlsx or pptx."""
    data = content(source, _MAX_BYTES)
    if not (reader := _FILTERS.get(data[:4], {}).get(kind)):
        problem = "this is not what its extension says. Try --from html or --from text."
        raise source.error(None, problem)
    if not program():
        raise source.error(
            None, f"reading it needs LibreOffice. Install that, or save it as .{kind}."
        )
    try:
        with _LOCK:
            return _convert(data, reader, kind)
    except subprocess.TimeoutExpired:
        problem = f"LibreOffice took over {_SECONDS} seconds"
    except OSError:
        problem = "LibreOffice cannot open it, so it is damaged or encrypted"
    raise source.error(None, f"{problem}. Save it as .{kind} without a password.")


@lru_cache(4)  # a file is converted once to be read, and again to be masked
def _convert(data: bytes, reader: str, kind: str) -> bytes:
    with tempfile.TemporaryDirectory(prefix="widener-") as folder:
        (original := Path(folder, "document.in")).write_bytes(data)
        command = [program() or "", f"-env:UserInstallation={Path(_profile().name).as_uri()}"]
        command += ["--headless", "--norestore", f"--infilter={reader}", "--convert-to", kind]
        with subprocess.Popen(
            [*command, "--outdir", folder, str(original)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"TMPDIR": folder},
            start_new_session=True,
        ) as process:
            try:
                process.wait(_SECONDS)
            finally:
                if process.poll() is None:
                    with suppress(AttributeError, OSError):  # Windows has no groups
                        os.killpg(process.pid, signal.SIGKILL)
                    process.kill()
        return original.with_suffix(f".{kind}").read_bytes()


@cache
def _profile() -> tempfile.TemporaryDirectory[str]:
    """One of our own, so that the user's settings allow nothing and an open window is no matter."""
    folder = tempfile.TemporaryDirectory(prefix="widener-", ignore_cleanup_errors=True)
    items = "".join(
        f'<item oor:path="/org.openoffice.Office.{path}"><prop oor:name="{name}" oor:op="fuse">'
        f"<value>{value}</value></prop></item>"
        for path, settings in _SETTINGS.items()
        for name, value in settings.items()
    )
    (user := Path(folder.name, "user")).mkdir()
    (user / "registrymodifications.xcu").write_text(
        f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>'
    )
    return folder
