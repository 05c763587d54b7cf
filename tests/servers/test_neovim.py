import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT
from support.docs import blocks


def test_the_manuals_lines_give_lenses_diagnostics_and_hovers(lived, tmp_path):
    if not shutil.which("nvim"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Neovim 0.12")
    (lines,) = blocks(ROOT / "docs/guides/editors-and-agents.md", "lua")
    (tmp_path / "init.lua").write_text(lines)
    file = lived.path / "app/tangle.py"
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    homes = {f"XDG_{kind}_HOME": str(tmp_path) for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    script = Path(__file__).with_name("session.lua")
    command = ["nvim", "--headless", "-n", "-u", tmp_path / "init.lua", "-l", script]
    output = subprocess.check_output(
        command, cwd=lived.path, env=os.environ | homes | {"PATH": path}
    )
    seen = json.loads(output)
    assert seen["format"] == "dos"
    assert seen["lens"] == seen["moved_lens"]
    assert re.fullmatch("rank 1 of .* 3 past fixes", seen["lens"])
    assert seen["message"].startswith("New function grown has cognitive complexity 40")
    assert re.fullmatch(r"\S.*:  # 😀 é", seen["marked"])
    assert any(line.endswith("Fix knot 3") for line in seen["hover"])
