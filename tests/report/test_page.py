"""The page in a real browser. Each test also fails on a console error or a request.

They share one tab and a few reports, as both are slow to make. FAULTRANK_BROWSER=firefox runs them
in Firefox, given a Playwright that speaks its WebDriver BiDi: for Firefox ESR 153, that is 1.58.
"""

import os
import re
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

import faultrank
from support import Repo, python_class, sample_project, write_files
from support.coverage import lcov
from support.report import (
    ODD_FOLDER,
    ODD_PATH,
    ODD_SUBJECT,
    add_odd_names,
    knot,
    program,
    release_twice,
)

PATIENCE_MS = 60_000
WIDE, PHONE = {"width": 1360, "height": 900}, {"width": 390, "height": 760}
IS_FIREFOX = os.environ.get("FAULTRANK_BROWSER") == "firefox"
expect.set_options(timeout=PATIENCE_MS)

STORE = "int Store::put(int x) {\n  if (x) return 1;\n  return 2;\n}\n"
DENSE = "def dense{0}(a, b, c, d):\n    return {1}d\n"
MORE_SOURCE = {
    "include/leveldb/store.h": "class Store {\n  int put(int x);\n};\n",
    "include/leveldb/slice.h": "class Slice {\n  int size() { return 1; }\n};\n",
    "db/store.cc": f'#include "leveldb/store.h"\n\n{STORE}',
    "db/log.h": "class Log {\n  int add(int x) { }\n  int add(char x) { }\n};\n",
    "pkg/core/engine.py": python_class("Engine", 2, 2) + "def start_engine():\n    pass\n",
    "pkg/core/heavy/deep.py": python_class("Deep", 12, 15),
    "flat/long.py": "def long():\n" + "    print()\n" * 900,
    "flat/dense.py": "".join(DENSE.format(n, "a if b or c else " * 20) for n in range(20)),
    "flat/plain.py": "".join(f"def plain{n}():\n    pass\n" for n in range(900)),
    "CODEOWNERS": "/app/ @team/app\n",
}


def lived_in(repo):
    """Since v1.1, Part11 had twelve commits, of which the oldest added most."""
    repo.commit(sample_project() | MORE_SOURCE, day=0)
    for day, tag in enumerate(("v1.0", "v1.1-rc1", "v1.1-rc2", "v1.1"), 1):
        repo.git("tag", tag)
        for n in (3, 7, 12) if day < 4 else ():
            part = {f"app/part{n:02}.py": python_class(f"Part{n:02}", n, n + day)}
            repo.commit(part, "Fix a crash", day=day)
    source = python_class("Part11", 11, 18)
    repo.commit({"app/part11.py": source}, "Grow Part11", day=400)
    for n in range(11):
        source += f"        self.note{n} = {n}\n"
        repo.commit({"app/part11.py": source, "app/knot.py": knot(n)}, f"Take note {n}")
    repo.git("remote", "add", "origin", "git@gitlab.com:team/tools/app.git")
    return repo


def tonight(folder, repo):
    covered = {"app/part02.py": {3: 1, 4: 1, 5: 0, 6: 0}, "app/part01.py": {3: 1, 4: 1, 5: 1}}
    (folder / "lcov.info").write_text(lcov(covered))
    options = {"pre_releases": True, "names": True, "coverage": [str(folder / "lcov.info")]}
    return faultrank.report(repo().path, **options)


def next_night(folder, repo):
    """Part02 is the riskiest and Part04 gone. Part05 and Part06 have uncommitted edits."""
    later = repo().clone(folder / "later")
    later.git("remote", "set-url", "origin", "https://github.com/o/r")
    later.commit({"app/part02.py": python_class("Part02", 20, 20), "app/part04.py": None})
    fixed = {f"app/part0{n}.py": python_class(f"Part0{n}", n, n - 1) for n in (7, 8, 9)}
    later.commit(fixed, "Fix a leak")
    later.git("tag", "v1.2")
    later.write({"app/part05.py": "\n\n" + python_class("Part05", 5, 19)})
    later.write({"app/part06.py": python_class("Sixth", 6, 6)})
    return faultrank.report(later.path, predictor="cla", backtest=True, fix_days=399)


def odd(folder, repo):
    named = add_odd_names(release_twice(Repo.create(folder / "odd")))
    named.commit({"app/" + "long" * 30 + ".py": python_class("Long" * 30, 15, 15)})
    named.git("remote", "add", "origin", "https://github.com/o/r")
    with pytest.warns(faultrank.SourceWarning):
        return faultrank.report(named.path, since="<b>@octocat</b>|`x`")


def java_folder(folder, repo):
    methods = "int a(int x) { if (x > 0) x--; return x; }\nint b() { return 1; }"
    files = {"A.java": f"class A {{\n{methods}\n}}\n"}
    return faultrank.report(write_files(folder / "java", files), language=["java"])


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A report's address. It is made on first use, and so within a test's own settings."""
    folder = tmp_path_factory.mktemp("pages")
    repo = cache(lambda: lived_in(Repo.create(folder / "repo")))

    @cache
    def address(make):
        make(folder, repo).write(file := folder / f"{make.__name__}.html")
        return file.as_uri()

    address.repo = repo
    return address


@pytest.fixture(scope="module")
def tab():
    with sync_playwright() as playwright:
        if IS_FIREFOX:
            firefox = program("firefox-esr", "firefox")
            # Playwright loses sight of a page that Back takes from memory.
            settings = {"browser.sessionhistory.max_total_viewers": 0}
            browser = playwright.firefox.launch(
                channel="moz-firefox", executable_path=firefox, firefox_user_prefs=settings
            )
        else:
            chromium = program("chromium", "chromium-browser", "google-chrome")
            browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page()
        page.set_default_timeout(PATIENCE_MS)
        faults = page.faults = []
        page.on("console", lambda said: said.type == "error" and faults.append(said.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda alert: (faults.append(alert.message), alert.dismiss()))
        is_ours = re.compile(r"file:.*\.html|about:blank").match
        page.on("request", lambda sent: is_ours(sent.url) or faults.append(sent.url))
        yield page


@pytest.fixture
def visit(tab, made):
    def open_report(state="", report=tonight, size=WIDE):
        tab.goto("about:blank")
        tab.set_viewport_size(size)
        tab.goto(made(report) + state)
        return loaded(tab)

    tab.faults.clear()
    yield open_report
    assert tab.faults == []


def loaded(page):
    page.wait_for_selector("body.complete")
    return page


def link(page, part, text):
    return page.locator(f"{part} a", has_text=text).first


def expect_names(page, names, part="#table"):
    expect(page.locator(f"{part} .name")).to_have_text(names)


def expect_open(page, name):
    expect(page.locator("#details[open] #details-name")).to_have_text(name)


@pytest.mark.skipif(IS_FIREFOX, reason="Playwright cannot switch its scripts off")
def test_first_screen_needs_no_script(tab, made):
    with tab.context.browser.new_page(java_script_enabled=False, viewport=WIDE) as page:
        page.goto(made(tonight))
        expect(page.locator("#plan li").first).to_contain_text("Done when")
        expect(page.locator(".ranking")).to_contain_text("3 fixes in 3 years")
        expect(page.locator(".ranking")).to_contain_text("owned by @team/app")
        expect(page.locator("#changes h2")).to_have_text("Since v1.1")
        worse = page.locator(".changes li", has_text="Part11")
        expect(worse).to_contain_text("cognitive complexity 11 → 18")
        expect(worse).to_be_in_viewport()
        expect(page.locator("#waiting")).to_be_visible()


def test_link_names_the_same_class_in_a_later_report(visit):
    page = visit()
    links = {
        n: link(page, "#table", n).get_attribute("href") for n in ("Part12", "Part04", "Part06")
    }
    assert link(page, ".ranking", "Part12").get_attribute("href") == links["Part12"]
    expect_open(visit(links["Part12"], next_night), "Part12")
    expect_open(visit(links["Part06"], next_night), "Sixth")
    expect(visit(links["Part04"], next_night).locator("#details")).to_contain_text("no such class")
    expect_open(visit("#class/1", next_night), "Part02")
    assert page.url.endswith("#open=class&name=Part02&path=app/part02.py")


def test_action_opens_its_function(visit):
    page = visit()
    page.locator("#plan .name").first.click()
    expect(page.locator("#details-name")).to_contain_text("Knot.run")


def test_overloads_have_links_of_their_own(visit):
    page = visit("#level=function&find=log::add")
    links = [one.get_attribute("href") for one in page.locator("#table .name").all()]
    titles = {visit(href).locator("#details-name").inner_text() for href in links}
    assert titles == {"Log::add (int x)", "Log::add (char x)"}


def test_worse_class_has_every_commit_since_the_baseline(visit):
    page = visit()
    link(page, "#changes", "Part11").click()
    since = page.locator("#details section", has_text="Since v1.1")
    largest = since.locator("tbody tr").first.locator("td")
    expect(largest.first).to_contain_text("Grow Part11")
    expect(largest.nth(1)).to_have_text(str(11 * 7 * 2))
    since.get_by_text("and 4 more").click()
    expect(since.locator("tbody tr")).to_have_count(12)


def test_folder_in_the_map_and_in_find_are_the_same(visit):
    page = visit()
    link(page, "#folders", "db/").click()
    expect(page.locator("#matches")).to_have_text("2 classes, 0 flagged")
    chosen = page.locator("#table .name").all_inner_texts()
    assert sorted(chosen) == ["Log", "Store"]  # Store's header is elsewhere
    page.locator("#trail a").first.click()
    page.fill("#find", "db/")
    for part in ("#table", "#riskiest-here"):
        expect_names(page, chosen, part)
    expect(page.locator(".tile")).to_have_count(2)
    page.fill("#find", "include/")
    expect(page.locator("#table")).to_contain_text("Store")


def test_folder_lists_the_riskiest_of_all_its_subfolders(visit):
    page = visit()
    link(page, "#tiles .folder >", "pkg/").click()
    expect_names(page, ["Deep", "Engine"], "#riskiest-here")
    link(page, "#folders", "heavy/").press("Enter")
    expect(page.locator("#trail [aria-current]")).to_have_text("heavy")
    page.keyboard.press("Enter")
    expect_open(page, "Deep")


def test_view_outlives_leaving_and_back(visit):
    page = visit()
    page.select_option("#level", "function")
    page.select_option("#show", "flagged")
    expect(page.locator("#matches")).to_have_text(re.compile(r"(\d+) functions, \1 flagged"))
    before = page.locator("#table .name").all_inner_texts()
    page.goto("about:blank")
    page.evaluate("history.back()")
    expect_names(loaded(page), before)
    expect(page.locator("#level")).to_have_value("function")
    expect(page.locator("#show")).to_have_value("flagged")
    tile = page.locator(".tile:not(.group)").first
    name = tile.get_attribute("title").partition(": rank")[0]
    tile.click()
    expect(page.locator("#details-name")).to_contain_text(name)


def test_folder_outlives_a_change_of_level_and_a_reload(visit):
    page = visit()
    link(page, "#folders", "db/").click()
    page.select_option("#level", "file")
    for _ in range(2):
        expect(page.locator("#trail [aria-current]")).to_have_text("db")
        expect(page.locator("#matches")).to_contain_text("2 files")
        page.reload()


@pytest.mark.parametrize("size", [PHONE, WIDE])
def test_names_stay_beside_a_far_column(visit, size):
    page = visit(size=size)
    page.check("#metrics")
    page.locator("#table th button").last.click()
    assert page.locator("#table").evaluate("table => table.parentNode.scrollLeft") > 100
    for seen in ("#table [aria-sort]", "#table .name"):
        box = page.locator(seen).first.bounding_box()
        assert 0 < box["x"] < box["x"] + box["width"] < size["width"]


@pytest.mark.parametrize("size", [PHONE, WIDE])
@pytest.mark.parametrize("level", ["class", "function"])
def test_every_flagged_row_is_in_a_tile_with_a_readable_mark(visit, size, level):
    page = visit(f"#level={level}", size=size)
    marks = page.locator(".tile.flagged").evaluate_all(
        """tiles => tiles.map((tile) => {
          const [mark, box] = [tile.querySelector("b"), tile.getBoundingClientRect()];
          const { right, bottom } = mark.getBoundingClientRect();
          return right <= box.right + 3 && bottom <= box.bottom ? mark.textContent : "cut";
        })"""
    )
    flagged = sum(1 if mark.startswith("#") else int(mark.lstrip("◆")) for mark in marks)
    expect(page.locator("#matches")).to_contain_text(f", {flagged} flagged")


def test_tile_of_smaller_ones_opens_them(visit):
    page = visit("#level=function&folder=flat/", size=PHONE)
    tile = page.locator(".tile.flagged", has_text="of 920 smaller")
    flagged = tile.locator("b").inner_text().lstrip("◆")
    tile.click()
    expect(page.locator("#matches")).to_have_text(f"920 functions, {flagged} flagged")
    expect(page.locator("#riskiest-here .name").first).to_contain_text("dense")


def test_uncommitted_edits_follow_the_release_and_are_not_linked(visit):
    page = visit(report=next_night)
    expect(page.locator(".masthead")).to_contain_text("with uncommitted edits to 2 files")
    expect(page.locator("#changes h2")).to_have_text("Since v1.2")
    labels = page.locator("#trends figure").first.locator(".label")
    expect(labels).to_have_text(["1.0", "1.1", "1.2", "now"])
    for part in (".ranking", "#table"):
        expect(page.locator(f"{part} span.place", has_text="part05.py:3")).to_have_count(1)
        expect(page.locator(f"{part} a.place", has_text="part12.py")).to_have_count(1)


def test_backtest_is_of_the_chosen_predictor(visit):
    backtest = visit(report=next_night).locator("#backtest")
    expect(backtest.locator("tbody th").first).to_have_text("By CLA")
    expect(backtest.locator("thead").nth(1)).to_contain_text("By CLA")


def test_pre_releases_have_their_own_labels_and_fixes(visit):
    fixes = visit().locator("#trends figure", has_text="Commits that fixed")
    expect(fixes.locator(".label")).to_have_text(["1.0", "1.1-rc1", "1.1-rc2", "1.1", "now"])
    expect(fixes.locator("text:not(.label)")).to_have_text(["–", "3", "3", "3", "0"])  # noqa: RUF001


def test_find_takes_places_modules_and_other_levels(visit):
    page = visit()
    found = {
        "engine.py:5": "Engine",
        "/home/me/src/pkg/core/engine.py:5:1": "Engine",
        "store.cc:4": "Store",
        "pkg.core.engine": "Engine",
        "pkg.core.heavy.deep.Deep": "Deep",
        "engine.py::Engine": "Engine",
        "@team/app 07": "Part07",
    }
    for query, name in found.items():
        page.fill("#find", query)
        expect_names(page, [name])
    page.fill("#find", "start_engine")
    expect(page.locator("#matches")).to_have_text("No class matches. See 1 function.")
    link(page, "#matches", "1 function").click()
    expect_names(page, ["start_engine"])


def test_panel_stays_through_a_double_click_and_a_drag(visit):
    page = visit()
    link(page, ".ranking", "Part12").dblclick(delay=50)
    box = page.locator("#details-name").bounding_box()
    page.mouse.move(box["x"] + 40, box["y"] + 10)
    page.mouse.down()
    page.mouse.move(box["x"] - 100, box["y"] + 10)
    page.mouse.up()
    expect_open(page, "Part12")
    page.mouse.click(20, 300)
    expect(page.locator("#details")).to_be_hidden()


def test_close_leaves_no_step_for_back(visit):
    page = visit()
    link(page, "#folders", "app/").click()
    view = page.url
    for close in (lambda: page.click("#close"), lambda: page.keyboard.press("Escape")):
        link(page, "#table", "Part12").press("Enter")
        link(page, "#details", "step0").click()
        expect(page.locator("#details-name")).to_contain_text("Part12.step0")
        close()
        page.wait_for_function("view => location.href === view", arg=view)
        expect(link(page, "#table", "Part12")).to_be_focused()
    page.evaluate("history.back()")
    expect(page.locator("#trail a")).to_have_count(1)


def test_table_sorts_filters_and_pages(visit):
    page = visit()
    first = page.locator("#table .name").first
    for column, name in (("name", "Deep"), ("sloc", "Part11"), ("coverage", "Part02")):
        page.click(f"#sort-{column}")
        expect(first).to_have_text(name)
    page.keyboard.press("Enter")
    expect(first).to_have_text("Part01")
    page.click("#next")
    expect(page.locator("#count")).to_have_text("16–18 of 18 classes")  # noqa: RUF001
    page.locator(".counts a").first.click()
    expect_names(page, ["Part11"])


def test_map_is_shaded_by_fixes_or_coverage(visit):
    page = visit("#folder=app/")
    for shade, name, heat in (
        ("fixes", "Part12", 3),
        ("fixes", "Part11", 0),
        ("coverage", "Part11", 5),
    ):
        page.select_option("#shade", shade)
        expect(link(page, "#tiles", name)).to_have_class(re.compile(f"heat-{heat}"))


def test_details_agree_with_explain(visit, made):
    explained = faultrank.explain("Part12", made.repo().path)
    details = visit("#open=class&name=Part12&path=app/part12.py").locator("#details")
    details.locator("section", has_text="percentile").locator("summary").click()
    expect(details.locator(".facts dd")).to_have_text(
        [f"{explained.chance:.0%}", "3", "0", "unknown"]
    )
    for text in (*explained.reasons, "fix Fix a crash", "12 alone", "@team/app", "Tester (4)"):
        expect(details).to_contain_text(text)
    expect(details.locator("td > .bar")).to_have_count(len(explained.metrics))
    shown = details.locator("tr:has(.bar)").evaluate_all(
        """rows => Object.fromEntries(rows.map(({ cells: [name, value, percentile] }) =>
          [name.querySelector(".muted").textContent, [value.innerText, percentile.innerText]]))"""
    )
    for standing in explained.metrics:
        value, percentile = shown[standing.metric]
        assert float(value.replace(",", "")) == pytest.approx(standing.value, 0.006, 0.006)
        assert int(percentile) == standing.percentile
    head = made.repo().git("rev-parse", "HEAD")
    source = f"https://gitlab.com/team/tools/app/-/blob/{head}/app/part12.py#L1"
    expect(details.locator("header a")).to_have_attribute("href", source)


def test_markup_in_names_stays_text(visit):
    page = visit(report=odd)
    expect(page.locator("#changes h2")).to_have_text("Since <b>@octocat</b>|`x`")
    expect(page.locator("#left-out")).to_contain_text(f"{ODD_PATH}2.py was partly read")
    expect(page.locator("#tiles")).to_contain_text(ODD_FOLDER)
    link(page, "#tiles .folder >", "onerror").click()
    expect(page.locator("#trail")).to_contain_text(ODD_FOLDER.replace("/", " / "))
    for part in (".ranking", "#table"):
        expect(page.locator(f"{part} .place").first).to_have_text(f"{ODD_PATH}:1")
        url = urlsplit(page.get_attribute(f"{part} a.place", "href"))
        assert (unquote(url.path).split("/", 5)[5], url.fragment) == (ODD_PATH, "L1")
    page.locator(".ranking .name").first.click()
    expect(page.locator("#details")).to_contain_text(ODD_SUBJECT)
    expect(page.locator("img, #details b, #changes b")).to_have_count(0)


def test_narrow_and_dark(visit):
    page = visit(report=odd, size=PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    for colour in ("rgb(255, 255, 255)", "rgb(27, 30, 35)"):
        expect(page.locator("#trends")).to_have_css("background-color", colour)
        page.click("#theme")


def test_plain_folder_in_another_language_says_what_it_lacks(visit):
    page = visit("#level=constructor&show=toString&shade=fixes&sort=x&page=9&open=x", java_folder)
    for section in ("#changes", "#trends"):
        expect(page.locator(section)).to_contain_text("this folder is not kept in git")
    page.click("#more-distributions summary")
    metrics = page.evaluate("Object.keys(report.tables.function.metrics).length")
    expect(page.locator("#distributions figure")).to_have_count(metrics)
    page.locator("#table .name").first.click()
    expect(page.locator("#details")).to_contain_text("Rank 1 of 2 functions")
    assert not re.search("NaN|undefined", page.inner_text("body"))


def test_policy_forbids_requests_and_other_scripts(visit):
    page = visit()
    assert page.evaluate("fetch('data:,x').then(() => 'allowed', () => 'refused')") == "refused"
    page.evaluate("document.body.append(element('script', {}, 'window.ran = true'))")
    assert page.evaluate("window.ran") is None
    page.faults[:] = [f for f in page.faults if not re.search("violates|^data:|Fetch API", f)]
