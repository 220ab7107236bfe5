"""Fills fuzz/corpus from the bundled games, the docs' examples, and the tests' texts and workbooks."""

import gzip
import hashlib
import re
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CRATE = ROOT / "crates/oddsmith"
ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
COIN = b"2 2\n0 0 1/4\n0 1 3/4"
SHARED_STRINGS = b'\0xl/sharedStrings.xml\0<sst uniqueCount="2"><si><t>a</t></si><si><r><t>b</t></r></si></sst>'
RACE = b"finish = 9\nroll = 'd6'\n"


def save(target, content):
    folder = ROOT / "fuzz/corpus" / target
    folder.mkdir(parents=True, exist_ok=True)
    (folder / hashlib.sha1(content).hexdigest()).write_bytes(content)


def literals(*patterns):
    """The string literals of some Rust files."""
    for path in (path for pattern in patterns for path in CRATE.glob(pattern)):
        for raw, plain in re.findall(r'r#"(.*?)"#|"((?:[^"\\]|\\.)*)"', path.read_text(), re.DOTALL):
            joined = re.sub(r"\\\n\s*", "", plain)
            yield (raw or re.sub(r"\\(.)", lambda escape: ESCAPES.get(escape[1], escape[1]), joined)).encode()


def examples():
    """The bundled games, and the files that the docs show."""
    yield from (path.read_bytes() for path in CRATE.glob("games/*"))
    for page in ROOT.glob("docs/*.md"):
        yield from re.findall(rb"```(?:toml|text)\n#.*?\n(.*?)```", page.read_bytes(), re.DOTALL)


for text in literals("tests/formats/*.rs"):
    for packed in (text, gzip.compress(text, mtime=0), text.decode().encode("utf-16")):
        save("chain_files", b"\0\0" + packed)
    for beside in range(9):
        save("chain_files", bytes([1 + 8 * beside, 0]) + COIN + b"\n---\n" + text)

for path in CRATE.glob("tests/formats/fixtures/*.*"):
    save("chain_files", b"\0\0" + path.read_bytes())

for path in CRATE.glob("tests/formats/fixtures/*.xlsx"):
    with zipfile.ZipFile(path) as book:
        parts = [name for name in book.namelist() if re.match(r"_rels|xl/(?!theme)", name)]
        flat = b"\0".join(name.encode() + b"\0" + book.read(name) for name in parts)
    save("workbooks", flat)
    save("workbooks", flat.replace(b't="n"', b't="s"', 1) + SHARED_STRINGS)

for text in [*examples(), *literals("tests/engine/*.rs", "src/games/race/language.rs")]:
    for game in (text, RACE + text, RACE + b"[squares]\n3 = '" + text + b"'"):
        save("games", game)
        save("summaries", game)
    save("games", RACE + b"\0" + text)
    save("judges", text)

for text in literals("src/number/*.rs", "../oddsmith-report/src/ask/sweep.rs"):
    save("numbers", text)
