import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest

from support import ROOT, Repo, python_class

PACKAGED = ("faultrank", "extractor", "predictor")


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *arguments], check=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_copy_ranks_a_project_with_modules_named_like_ours(project, tmp_path, source):
    checkout = Repo.create(tmp_path / "checkout")
    for name in PACKAGED:
        shutil.copytree(ROOT / name, checkout.path / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, checkout.path)
    checkout.commit()

    # The new environment borrows this one's dependencies, but not its editable faultrank.
    environment = tmp_path / "environment"
    venv.create(environment, symlinks=True)
    site = next(environment.glob("lib/*/site-packages"))
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    offline = ("--no-deps", "--no-index", "--no-build-isolation")
    requirement = f"git+{checkout.path.as_uri()}"
    if source == "wheel":
        pip("wheel", *offline, "--wheel-dir", tmp_path, checkout.path)
        requirement = next(tmp_path.glob("*.whl"))
    pip("--python", environment, "install", *offline, "--ignore-installed", requirement)
    shutil.rmtree(checkout.path)

    never_run = "raise SystemExit('analysed code was imported')\n"
    project.commit(
        {
            "predictor.py": never_run + python_class("TheirPredictor"),
            "extractor/__init__.py": never_run + python_class("TheirExtractor"),
        }
    )
    for command in ([environment / "bin/faultrank"], [environment / "bin/python", "-mfaultrank"]):
        output = subprocess.check_output([*command, "rank"], cwd=project.path, text=True)
        assert "TheirPredictor" in output
        assert "TheirExtractor" in output
