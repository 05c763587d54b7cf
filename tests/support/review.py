"""Edits for reviews to find."""


def replaced(repo, path, old, new):
    """A file with one edit, as `write` and `commit` take it."""
    text = (repo.path / path).read_text()
    assert old in text
    return {path: text.replace(old, new, 1)}


def commit_as(repo, author, files, message="Change"):
    repo.write(files)
    repo.git("add", "--all")
    address = "".join(filter(str.isalpha, author)).lower()
    repo.git("commit", "--quiet", f"--author={author} <{address}@example.com>", "-m", message)
    return repo.git("rev-parse", "HEAD")
