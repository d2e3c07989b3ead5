import shutil
from pathlib import Path

import pytest

import lifecore


@pytest.fixture
def engine_with(tmp_path, monkeypatch):
    """Gives new processes a copy of the engine, in which few modules are compiled, to be quick."""

    def copy(*modules):
        package = tmp_path / "site/lifecore"
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(Path(lifecore.__file__).parent, package, ignore=ignored)
        main = package / "compiler/modules.py"
        some = f"for file in files if file.stem in {modules}]"
        main.write_text(main.read_text("utf-8").replace("for file in files]", some))
        monkeypatch.setenv("PYTHONPATH", str(package.parent))
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home/cache"))
        monkeypatch.setenv("HOME", str(tmp_path / "home"))
        monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
        return package / "compiler"

    return copy
