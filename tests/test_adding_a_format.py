"""A format is a module that the registry lists. The test adds one to a copy of `enref`."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.enref.formats.samples import CONTRACK

ROOT = Path(__file__).parents[1]

PLAIN = r"""
from enref.conversation import Conversation, Turn
from enref.formats.interface import Format

def read(stream):
    yield Conversation(id="a", turns=tuple(Turn("", line.decode().strip()) for line in stream))

def write(conversations, stream, losses):
    stream.writelines(f"{turn.text}\n".encode() for c in conversations for turn in c.turns)

FORMAT = Format("plain", "Plain text", (".plain",), read, write)
"""

USE_IT = """
from server.cli import main

for command in (
    "convert in.txt --to plain --out a.plain",
    "convert a.plain --from plain --out b.plain",
    "import in.txt --study pilot",
    "export --study pilot --to plain --out release",
):
    assert not main(command.split(), standalone_mode=False)

from frontend.releases.forms import ReleaseForm, UploadForm

assert "plain" in dict(UploadForm.base_fields["format"].choices)
assert "plain" in dict(ReleaseForm.base_fields["formats"].choices)
"""


def test_the_registry_alone_takes_a_format_to_commands_forms_and_releases(
    migrated_home, tmp_path, monkeypatch
):
    formats = shutil.copytree(ROOT / "enref", tmp_path / "enref") / "formats"
    (formats / "plain.py").write_text(PLAIN)
    registry = (formats / "registry.py").read_text()
    registry = registry.replace("from enref.formats import ", "from enref.formats import plain, ")
    (formats / "registry.py").write_text(registry.replace("module in (", "module in (plain, "))
    (tmp_path / "in.txt").write_text(CONTRACK)
    for name in ("DJANGO_SETTINGS_MODULE", "DATABASE_URL", "REDIS_URL"):
        monkeypatch.delenv(name, raising=False)
    environment = os.environ | {"ENREF_HOME": str(migrated_home), "PYTHONPATH": str(ROOT)}

    subprocess.run([sys.executable, "-c", USE_IT], cwd=tmp_path, env=environment, check=True)

    lines = (tmp_path / "a.plain").read_text().splitlines()
    assert lines
    assert (tmp_path / "b.plain").read_text().splitlines() == lines
    released = [path.read_text() for path in (tmp_path / "release").glob("*.plain")]
    assert sorted("".join(released).splitlines()) == sorted(lines)
    assert ".plain\n" in (tmp_path / "release/README.md").read_text().split("---")[1]
