from pathlib import Path

import pytest
from click.testing import CliRunner

from tapsmith.cli.basrun import main


@pytest.fixture
def basrun(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(listing, *options):
        Path("game.bas").write_text(listing)
        return CliRunner().invoke(main, ["game.bas", *options], catch_exceptions=False)

    return invoke
