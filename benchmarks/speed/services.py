"""A repository of services whose files, classes and functions all have the same names."""

import os
import subprocess
from pathlib import Path

# `NUMBER` keeps the services from being equal, or they would be parsed only once.
_MODELS = """\
class Model:
    def run(self, items):
        total = 0
        for item in items:
            if item > self.limit_NUMBER and item % 2:
                total += item * WEIGHT
            elif item < 0:
                total -= self.penalty(item)
        return total
"""
_VIEWS = """\
from app.models import Model


class View(Model):
    def get(self, items):
        if items:
            return Model().run(items) + self.offset_NUMBER
"""
_MODEL_HEADER = """\
class Model {
 public:
  int run(const int* items, int count);
  int limit_NUMBER;
};
"""
_MODEL_SOURCE = """\
#include "app/model.h"

int Model::run(const int* items, int count) {
  int total = 0;
  for (int at = 0; at < count; ++at) {
    if (items[at] > limit_NUMBER && items[at] % 2) total += items[at] * WEIGHT;
    else if (items[at] < 0) total -= penalty(items[at]);
  }
  return total;
}
"""
_VIEW_HEADER = """\
#include "app/model.h"

class View : public Model {
 public:
  int get(const int* items) { return items ? Model().run(items, 1) + offset_NUMBER : 0; }
};
"""
SERVICES = {
    "python": {"app/__init__.py": "", "app/models.py": _MODELS, "app/views.py": _VIEWS},
    "cpp": {
        "include/app/model.h": _MODEL_HEADER,
        "include/app/view.h": _VIEW_HEADER,
        "src/model.cpp": _MODEL_SOURCE,
    },
}
# Each commit's day, its message, its tag, and the step between the services that it changes.
_COMMITS = (
    ("2021-01-01", "Add the services", "v1.0", 1),
    ("2021-06-01", "Fix a wrong weight", None, 31),
    ("2022-01-01", "Weigh more", "v2.0", 7),
    ("2022-06-01", "Fix the weight again", None, 37),
    ("2023-02-01", "Weigh still more", "v3.0", 11),
    ("2023-03-01", "Fix the last weight", None, 41),
)


def build_monorepo(root: Path, language: str, services: int) -> None:
    root.mkdir(parents=True)

    def git(day: str, *arguments: str) -> None:
        when = f"{day}T12:00:00Z"
        variables = {"GIT_AUTHOR_DATE": when, "GIT_COMMITTER_DATE": when}
        variables |= {"GIT_CONFIG_GLOBAL": os.devnull}
        options = ("-c", "user.name=Ann", "-c", "user.email=ann@example.org", "-c", "gc.auto=0")
        command = ["git", *options, *arguments]
        subprocess.run(command, cwd=root, env=os.environ | variables, check=True)

    git(_COMMITS[0][0], "init", "--quiet", "--initial-branch=main")
    for weight, (day, message, tag, step) in enumerate(_COMMITS, 2):
        for number in range(0, services, step):
            for path, text in SERVICES[language].items():
                file = root / f"service{number}" / path
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text(text.replace("NUMBER", str(number)).replace("WEIGHT", str(weight)))
        git(day, "add", "--all")
        git(day, "commit", "--quiet", "--message", message)
        if tag:
            git(day, "tag", tag)
