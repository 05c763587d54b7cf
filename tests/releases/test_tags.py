import random

import pytest

from faultrank_extractor import ReleaseChoice
from faultrank_extractor.git.repository import find_repository
from faultrank_extractor.git.tags import find_releases
from faultrank_extractor.git.versions import Stage, parse_tag
from support import python_class


def tags_of(repo, *arguments, **options):
    found = find_releases(find_repository(repo.path), ReleaseChoice(*arguments, **options))
    return [release.tag for release in found.releases]


def tag_commits(repo, *tags):
    for tag in tags:
        repo.commit({"a.py": python_class("A")}, day=repo.day + 1)
        repo.git("tag", tag)


@pytest.mark.parametrize(
    "ordered",
    [
        "v1.2 v1.9 v1.10-rc1 v1.10 v1.10.1 1.21 V2",
        "rel_0_4beta1 rel_0_4_0 rel_0_4_2 rel_0_4_2a rel_0_4_2p3 rel_0_10_0 rel_1_0_0_b3 rel_1_0_0",
        "poco-1.9.4-release poco-1.11.0-rc1 poco-1.11.0-release poco-1.11.0p2-release poco-1.11.1",
        "v9.6.4 v10.3.0.beta v10.3.0 v10.3.1",
        "1.0.dev0 1.0a1 1.0b2 1.0rc9 1.0rc10 1.0 1.0.post1 1.0.1",
        "v2.0.0-alpha v2.0.0-alpha.2 v2.0.0-alpha.10 v2.0.0-rc.1 v2.0.0+build.5",
        "OpenSSL_1_1_1-pre9 OpenSSL_1_1_1 OpenSSL_1_1_1a OpenSSL_1_1_1b OpenSSL_1_1_1za",
        "geant4-09-06 geant4-10-00 geant4-10-00-patch-04 geant4-10-01",
        "log4j-1.9 log4j-1.10 release/2.0 releases/gcc-3.1.0 go4.2 n5.1 llvmorg-17.0.1",
        "2023-09-01 2023-11-01 2024-01-01",
        "20230125.3 20230802.0 20240116",
        "r9 r10 release-11 v12rc1 v12",
    ],
)
def test_versions_sort_in_any_style(ordered):
    tags = ordered.split()
    shuffled = random.Random(1).sample(tags, len(tags))
    assert sorted(shuffled, key=lambda tag: parse_tag(tag)[1]) == tags


@pytest.mark.parametrize("tag", ["pre-cpp11", "pubkey2022-anna", "before-black", "issue-4711"])
def test_a_number_alone_is_no_version(tag):
    assert parse_tag(tag) is None


@pytest.mark.parametrize("tag", ["poco-1.2-release", "1.2.Final", "v1.2-stable", "1.2b", "1.2p1"])
def test_these_endings_are_final(tag):
    assert parse_tag(tag)[1].stage is Stage.FINAL


def test_order_ignores_dates_ancestry_and_the_kind_of_tag(repo):
    tag_commits(repo, "v1.10")
    repo.git("checkout", "--quiet", "--orphan", "patches")
    repo.commit(day=9)
    repo.git("tag", "--annotate", "--message", "Patch", "v1.9.1")
    repo.git("checkout", "--quiet", "main")
    tag_commits(repo, "v1.9")
    assert tags_of(repo) == ["v1.9", "v1.9.1", "v1.10"]


def test_patterns_last_and_pre_releases(repo):
    tag_commits(repo, "v1.0", "v1.1", "v2.0rc1", "v2.0", "v2.1b1")
    assert tags_of(repo) == ["v1.0", "v1.1", "v2.0"]
    assert tags_of(repo, last=2) == ["v1.1", "v2.0"]
    assert tags_of(repo, ["v2*"], pre_releases=True) == ["v2.0rc1", "v2.0", "v2.1b1"]
    assert tags_of(repo, ["v1.0", "v2.1b1"]) == ["v1.0", "v2.1b1"]


def test_date_stamps_count_only_where_they_follow_the_versions(repo):
    tag_commits(repo, "release-120715", "v1.0", "v1.1")
    assert tags_of(repo) == ["v1.0", "v1.1"]
    repo.git("tag", "-d", "release-120715")
    tag_commits(repo, "v20240101")
    assert tags_of(repo) == ["v1.0", "v1.1", "v20240101"]


def test_a_change_of_style_is_one_series_and_a_component_is_not(repo):
    tag_commits(repo, "app-0.9", "v1.0")
    repo.git("tag", "app-1.0")
    tag_commits(repo, "v1.1", "plugin-0.1", "other-1.1.5", "v1.2")
    assert tags_of(repo) == ["app-0.9", "v1.0", "v1.1", "other-1.1.5", "v1.2"]
    assert "plugin-0.1" in find_releases(find_repository(repo.path), ReleaseChoice()).notes[0]
    assert tags_of(repo, ["plugin-*"]) == ["plugin-0.1"]
