"""Enref where torch has no wheel: it installs, and works with the models that need none."""

import json
import os
from pathlib import Path

import httpx
import pytest
from packaging.requirements import Requirement

from benchmarks.harness.server import running_server
from enref import formats
from tests.support.commands import embedded_in, run_enref
from tests.support.live import eventually
from tests.support.trackers import toy_corpus

REQUIREMENTS = (Path(__file__).parents[2] / "requirements.txt").read_text().splitlines()


def linux(machine, python):
    return "linux", machine, "6.8.0-51-generic", "#52-Ubuntu SMP PREEMPT_DYNAMIC", python


def mac(machine, darwin, python="3.13"):
    return "darwin", machine, darwin, f"Darwin Kernel Version {darwin}: Mon Apr 22 2024", python


@pytest.mark.parametrize(
    ("machine", "has_wheel"),
    [
        (linux("x86_64", "3.11"), True),
        (linux("aarch64", "3.14"), True),
        (mac("arm64", "23.0.0"), True),
        (mac("arm64", "25.2.0"), True),
        (linux("x86_64", "3.15"), False),
        (linux("ppc64le", "3.12"), False),
        (mac("arm64", "22.6.0"), False),
        (mac("arm64", "25.2.0", "3.15"), False),
        (mac("x86_64", "24.1.0"), False),
    ],
)
def test_torch_is_required_just_where_it_has_a_wheel(machine, has_wheel):
    names = "sys_platform platform_machine platform_release platform_version python_version"
    markers = dict(zip(names.split(), machine, strict=True))
    listed = [Requirement(line) for line in REQUIREMENTS if line[:1].isalpha()]
    required = {r.name for r in listed if not r.marker or r.marker.evaluate(markers)}
    assert ("torch" in required, "transformers" in required) == (has_wheel, has_wheel)


@pytest.fixture
def no_torch(tmp_path):
    (tmp_path / "shadows").mkdir()
    for name in ("torch", "transformers"):
        (tmp_path / "shadows" / f"{name}.py").write_text("raise ModuleNotFoundError(__name__)")
    path = filter(None, [str(tmp_path / "shadows"), os.environ.get("PYTHONPATH")])
    return embedded_in(tmp_path / "home") | {"PYTHONPATH": os.pathsep.join(path)}


def test_predict_falls_back_with_a_notice_unless_starter_is_asked_for(no_torch, tmp_path):
    chat = tmp_path / "chat.csv"
    chat.write_text("conversation,speaker,text\n1,Ana,I met Maria\n")
    command = ("predict", chat, "--out", "-", "--to", "jsonl")

    by_default = run_enref(no_torch, *command)
    assert len(json.loads(by_default.stdout)["turns"][0]["references"]) == 2
    assert "Using sieve" in by_default.stderr

    by_name = run_enref(no_torch, *command, "--model", "starter")
    assert (by_name.returncode, by_name.stdout) == (1, "")
    assert by_name.stderr.startswith("Error: A model of kind tracker needs torch")


@pytest.mark.parametrize("kind", ["easy-first", "pairwise"])
def test_the_linear_models_train_and_predict(no_torch, tmp_path, kind):
    corpus, model = tmp_path / "corpus.jsonl", tmp_path / "model"
    formats.write(toy_corpus(8), corpus)
    run_enref(no_torch, "train", corpus, "--kind", kind, "--out", model, check=True)
    run_enref(no_torch, "predict", corpus, "--model", model, "--out", tmp_path / "out.jsonl")
    assert all(chat.reference_count for chat in formats.read(tmp_path / "out.jsonl"))


def test_the_demo_suggests_with_sieve_and_says_why(no_torch, migrated_home):
    with running_server("--demo", environment=no_torch | embedded_in(migrated_home)) as server:
        eventually(lambda: "starter needs torch" in httpx.get(server.url, trust_env=False).text)
        assert "Traceback" not in server.log
