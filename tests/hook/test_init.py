import os
import tomllib

import pytest
import yaml

CONFIG = ".pre-commit-config.yaml"
OTHER = "- repo: meta  # ours\n  hooks:\n  - id: identity\n"
INDENTED = "".join(f"    {line}\n" for line in OTHER.splitlines())
LAYOUTS = {
    "flush": f"repos:\n{OTHER}",
    "indented, with keys after": f"# Hooks\nrepos:\n{INDENTED}\n# For CI\nci:\n  skip: [a]\n",
    "wide dashes": "repos:\n-   repo: meta\n    hooks:\n    -   id: identity\n    # - id: off\n",
    "no last newline": f"repos:\n{OTHER}".rstrip(),
    "Windows": f"\ufeffrepos:\n{OTHER}# é\n".replace("\n", "\r\n"),
    "document markers": f"---\nrepos:\n{OTHER}...\n",
    "block text last": f"repos:\n{OTHER}    exclude: |\n      (?x)^(\n        a  # b\n      )$\n\n",
    "anchors": "repos:\n- &a\n  repo: meta\n  hooks: &h [{id: identity}]\n- {repo: x, hooks: *h}\n",
    "flow": '{"repos": [{"repo": "meta", "hooks": [{"id": "identity"}]}]}',
    "bare": "repos:  # none yet\nfail_fast: true\n",
}


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_hook_is_inserted_once_and_nothing_else_changes(repo, cli, text):
    repo.write({CONFIG: text})
    assert "Added" in cli("init", repo).out
    edited = (repo.path / CONFIG).read_bytes().decode()
    inserted = edited.replace("[a, faultrank]", "[a]")
    added = len(inserted) - len(text)
    assert any(inserted[:at] + inserted[at + added :] == text for at in range(len(text) + 1))
    assert edited.count("\r") in (0, edited.count("\n"))
    *others, ours = yaml.safe_load(edited)["repos"]
    assert others == (yaml.safe_load(text)["repos"] or [])
    assert "exec faultrank check" in ours["hooks"][0]["entry"]
    assert "stages" not in ours["hooks"][0]  # pre-commit 3.0 knows other names

    assert "already" in cli("init", repo).out
    assert (repo.path / CONFIG).read_bytes().decode() == edited
    assert not (repo.path / ".git/hooks/pre-commit").exists()


@pytest.mark.parametrize("content", [b"repos: [", b"- repo: meta", b"repos: 3", b"\xff\xfe"])
def test_unusable_config_is_left_alone(repo, cli, content):
    repo.write({CONFIG: content})
    assert CONFIG in cli("init", repo).refusal
    assert (repo.path / CONFIG).read_bytes() == content


def test_existing_hook_is_never_overwritten(repo, cli):
    script = "#!/bin/sh\n# faultrank check\nmake lint\n"
    repo.write({".git/hooks/pre-commit": script})
    assert "add `faultrank check" in cli("init", repo).refusal
    assert (repo.path / ".git/hooks/pre-commit").read_text() == script


def test_hook_goes_where_git_looks_unless_that_is_shared(repo, cli, tmp_path):
    repo.git("config", "core.hooksPath", ".githooks")
    assert "Installed" in cli("init", repo).out
    assert os.access(repo.path / ".githooks/pre-commit", os.X_OK)
    assert "already" in cli("init", repo).out
    repo.git("config", "core.hooksPath", str(tmp_path / "everyone"))
    assert "other repositories" in cli("init", repo).refusal


def test_worktree_shares_the_main_hooks(project, cli, tmp_path):
    project.git("worktree", "add", "--quiet", tmp_path / "second")
    assert cli("init", tmp_path / "second").code == 0
    assert (project.path / ".git/hooks/pre-commit").exists()


def test_plain_folder_is_refused(cli, tmp_path):
    assert "git repository" in cli("init", tmp_path).refusal


@pytest.mark.parametrize(
    "ci",
    [
        "ci:\n  autofix_prs: false\n",
        "ci:\n  skip: []\n",
        "ci:\n  skip:\n  - a  # slow\n  autofix_prs: false\n",
        "ci:\n  skip:\n    - a\n",
        "ci: {autofix_prs: false}\n",
    ],
)
def test_pre_commit_ci_skips_the_hook(repo, cli, ci):
    repo.write({CONFIG: f"{ci}repos:\n{OTHER}"})
    assert cli("init", repo).code == 0
    before = yaml.safe_load(ci)["ci"]
    after = yaml.safe_load((repo.path / CONFIG).read_text())["ci"]
    assert after == before | {"skip": [*before.get("skip", []), "faultrank"]}


@pytest.mark.parametrize(("default", "stage"), [("push", "commit"), ("pre-push", "pre-commit")])
def test_hook_runs_on_commit_whatever_the_default_stages(repo, cli, default, stage):
    repo.write({CONFIG: f"default_stages: [{default}]\nrepos: []\n"})
    cli("init", repo)
    (added,) = yaml.safe_load((repo.path / CONFIG).read_text())["repos"]
    assert stage in added["hooks"][0]["stages"]


def test_configuration_of_prek(repo, cli):
    repo.write({"prek.toml": '[[repos]]\nrepo = "builtin"\nhooks = [{id = "check-toml"}]\n'})
    assert "`prek install`" in cli("init", repo).out
    theirs, ours = tomllib.loads((repo.path / "prek.toml").read_text())["repos"]
    assert (theirs["repo"], ours["hooks"][0]["id"]) == ("builtin", "faultrank")
    assert "already" in cli("init", repo).out


def test_what_would_keep_the_hook_from_running_is_said(app, cli):
    hook = app.path / ".git/hooks/pre-commit"
    cli("init", app)
    hook.chmod(0o644)
    assert "not executable: run `chmod +x" in cli("init", app).out
    hook.write_text('#!/bin/sh\nexec lint "$@"\nfaultrank check\n')
    assert "above any `exec`" in cli("init", app).refusal
    app.write({CONFIG: "repos:\n- {repo: x, hooks: [{id: faultrank, stages: [manual]}]}\n"})
    said = cli("init", app).out
    assert ("`pre-commit install`" in said, "leave out commits" in said) == (True, True)
    app.git("config", "core.hooksPath", ".husky/_")
    assert f"`pre-commit run || exit 1` to {app}/.husky/pre-commit" in cli("init", app).out
