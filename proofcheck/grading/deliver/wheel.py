"""Our own wheel, packed from the installed package, so that it needs no checkout, no build tool and no network."""

import base64
import hashlib
import io
import re
import zipfile
from collections.abc import Mapping
from importlib import metadata, util
from pathlib import Path

from proofcheck.reading.source.word.document import pandoc

_PACKAGES = ("proofcheck", "proofcheck_derivations")
_WHEEL = "Wheel-Version: 1.0\nGenerator: proofcheck\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def own_wheel() -> tuple[str, bytes]:
    """Its file name and its content."""
    installed = metadata.distribution("proofcheck")
    stem = f"proofcheck-{installed.version}"
    files = {name: content for package in _PACKAGES for name, content in _package_files(package).items()}
    records = {
        "METADATA": installed.read_text("METADATA") or installed.read_text("PKG-INFO"),
        "entry_points.txt": installed.read_text("entry_points.txt"),
        "WHEEL": _WHEEL,
    }
    files |= {f"{stem}.dist-info/{name}": (text or "").encode() for name, text in records.items()}
    record = f"{stem}.dist-info/RECORD"
    listing = [f"{name},sha256={_digest(content)},{len(content)}\n" for name, content in files.items()]
    files[record] = "".join([*listing, f"{record},,\n"]).encode()
    return f"{stem}-py3-none-any.whl", zipped(files)


def pinned_requirements() -> str:
    """Our dependencies at the versions installed here, so that an answer gets the same outcome in both places."""
    needed = [line for line in metadata.requires("proofcheck") or () if "extra ==" not in line]
    names = sorted(re.split(r"[^\w.-]", line)[0] for line in needed)
    names += ["pypandoc-binary"] * bool(pandoc())
    return "".join(f"{name}=={metadata.version(name)}\n" for name in names)


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same bytes every time. Scripts are executable."""
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, without which the mode is ignored.
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def _package_files(package: str) -> dict[str, bytes]:
    spec = util.find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(package)
    root = Path(spec.origin).parent
    found = {path.relative_to(root): path for path in sorted(root.rglob("*")) if path.is_file()}
    return {
        f"{package}/{inside.as_posix()}": path.read_bytes()
        for inside, path in found.items()
        if not any(part == "__pycache__" or part.startswith(".") for part in inside.parts)
    }


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
