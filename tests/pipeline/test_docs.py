"""The docs' examples run, print what the docs say, and the generated parts are current."""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import lifelex

ROOT = Path(__file__).parents[2]
PAGES = "api", "building", "certificates", "mechanisms", "objects", "rules"
PAGES += tuple(f"guides/{page.stem}" for page in sorted(ROOT.glob("docs/guides/*.md")))
PAGES += tuple(
    f"proofs/{name}" for name in ("recurrence", "parts", "growth", "collections", "cycles")
)
EXAMPLE = re.compile(r"^```python\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.S | re.M)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A folder in which `lifelex analyze` has run, with no network and no cache."""
    folder = tmp_path_factory.mktemp("project")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LIFELEX_CACHE", str(folder / "cache"))
        command = [sys.executable, "-m", "lifelex", "analyze", "--offline"]
        subprocess.run(command, cwd=folder, check=True)
    return folder


@pytest.mark.parametrize("page", ["README.md", *(f"docs/{name}.md" for name in PAGES)])
def test_examples(page, project, monkeypatch, capsys):
    monkeypatch.chdir(project)
    examples, names = EXAMPLE.findall((ROOT / page).read_text("utf-8")), {}
    assert examples
    for code, output in examples:
        exec(code, names)
        printed = capsys.readouterr().out
        assert not output or printed.split() == output.split()


def test_every_link_leads_somewhere():
    for page in (ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/**/*.md")):
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / (path or page.name)
            assert target.exists(), (page, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
                slugs = [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings]
                assert anchor in slugs, (page, path, anchor)


def test_the_errata_are_the_contradicted_claims(project):
    assert len(lifelex.load(folder=project / "output")) == 733
    errata = (ROOT / "docs/tables.md").read_text("utf-8").partition("## Errata")[2]
    claims = lifelex.load("claims", project / "output").query("verdict == 'contradicted'")
    assert set(re.findall(r"^\| (.*?) \|", errata, re.M)[1:]) == set(claims.name)


def test_the_column_reference_is_current():
    script = runpy.run_path(str(ROOT / "docs/columns.py"))
    assert script["reference"]() in script["PAGE"].read_text("utf-8"), "run `make docs`"


def test_the_nightly_workflow_keeps_the_history_in_the_repository(cli, server, monkeypatch):
    def shell(script):
        return subprocess.check_output(["bash", "-ec", script], text=True)

    page = (ROOT / "docs/nightly.md").read_text("utf-8")
    commit = re.search(r"run: \|\n(.*?)```", page, re.S)[1]
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    shell("git init --bare origin")
    for night in ("first", "second"):
        shell(f"git clone origin {night}")
        said = cli("refresh", "--url", server.url, "-o", f"{night}/output").stdout
        shell(f"cd {night}\n{commit}")
    assert "Unchanged" in said
    assert len(lifelex.load("changes", "second/output")) == 4
    assert shell("git -C origin rev-list --count --all") == "1\n"
