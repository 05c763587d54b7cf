"""The page in headless Chromium. Each test also fails on a console error or a request."""

from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from support import python_class, sample_project, write_files
from support.report import ODD_FOLDER, ODD_PATH, ODD_SUBJECT, add_odd_names, program

PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, cli, tmp_path):
    file, faults, pages = tmp_path / "report.html", [], []

    def open_report(*arguments, **context):
        assert cli("report", *arguments, "-o", file).code == 0
        page = browser.new_page(**context)
        pages.append(page)
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", lambda said: said.type == "error" and faults.append(said.text))
        page.on("pageerror", faults.append)
        page.on("dialog", lambda alert: (faults.append(alert.message), alert.dismiss()))
        page.on("request", lambda sent: sent.url == file.as_uri() or faults.append(sent.url))
        page.goto(file.as_uri())
        return page

    open_report.faults = faults
    yield open_report
    for page in pages:
        page.close()
    assert faults == []


def settled(page):
    page.wait_for_selector("body.ready")
    expect(page.locator("[aria-busy]")).to_have_count(0)
    return page


def names(page):
    return page.locator("#table .name").all_inner_texts()


def tile(page, label):
    return page.locator("#map-chart text.slicetext", has_text=label)


def click_tile(page, label):
    page.locator("#map-chart").scroll_into_view_if_needed()
    box = tile(page, label).bounding_box()
    page.mouse.click(box["x"] + 4, box["y"] + 4)


def test_first_screen_needs_no_script(released, visit):
    page = visit(released, java_script_enabled=False, viewport={"width": 1360, "height": 900})
    expect(page.locator(".ranking li").first).to_contain_text("Part11")
    expect(page.locator(".ranking li").first).to_contain_text("complexity 182")
    expect(page.locator("#changes h2")).to_have_text("Since v1.1")
    worse, better = page.locator(".changes li").all()
    expect(worse).to_contain_text("complexity 143 → 182")
    expect(better).to_contain_text("Part10")
    expect(better).to_be_in_viewport()
    expect(page.locator("#waiting")).to_be_visible()


def test_table_sorts_filters_and_pages(released, visit):
    page = settled(visit(released))
    assert names(page)[0] == "Part11"
    page.get_by_role("button", name="name", exact=True).click()
    assert names(page)[:2] == ["Fresh", "Part02"]
    page.locator("#table").get_by_role("button", name="lines of code").click()
    assert names(page)[:3] == ["Part11", "Part12", "Part10"]
    page.keyboard.press("Enter")
    assert names(page)[0] == "Fresh"
    expect(page.locator("[aria-sort=ascending]")).to_have_text("lines of code")

    page.fill("#table-query", "LIB/ too")
    assert names(page) == ["Tool"]
    page.fill("#table-query", "nothing")
    expect(page.locator("#table-count")).to_have_text("No class matches.")
    page.get_by_role("link", name="1 improved").click()
    assert names(page) == ["Part10"]

    page.select_option("#table-level", "function")
    first_page = names(page)
    page.click("#table-next")
    expect(page.locator("#table-count")).to_have_text("16–30 of 81 functions")  # noqa: RUF001
    assert names(page) != first_page
    page.select_option("#table-level", "file")
    page.check("#table-every-metric")
    expect(page.locator("#table thead")).to_contain_text("Halstead effort")


def test_map_drills_down_by_mouse_and_by_keyboard(released, visit):
    released.commit({"lib/wide.py": "".join(python_class(f"W{n}", 4, 4) for n in range(5))})
    page = settled(visit(released))
    click_tile(page, "app/")
    expect(page.locator("#map-trail [aria-current]")).to_have_text("app")
    click_tile(settled(page), "Part12")
    expect(page.locator("#details-name")).to_have_text("Part12")
    page.keyboard.press("Escape")

    page.locator("#map-trail button").first.press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#map-trail [aria-current]")).to_have_text("lib")
    page.keyboard.press("Enter")
    expect(page.locator("#map-trail [aria-current]")).to_have_text("deep")
    expect(tile(settled(page), "Tool")).to_have_count(1)
    page.keyboard.press("Enter")
    expect(page.locator("#details-name")).to_have_text("Tool")


def test_details_agree_with_explain(released, visit, cli):
    released.git("remote", "add", "origin", "git@gitlab.com:team/tools/app.git")
    explained = cli("explain", "Part11", released, "--format", "json").json
    page = settled(visit(released, "--backtest"))
    for _ in range(2):
        page.locator(".ranking .name").first.press("Enter")
        expect(page.locator("#details-name")).to_have_text("Part11")
        page.keyboard.press("Escape")
        expect(page.locator(".ranking .name").first).to_be_focused()
    page.keyboard.press("Enter")
    details = page.locator("#details")
    expect(details.locator(".chart .scatterlayer .point")).to_have_count(3 * 3)
    for text in (*explained["reasons"], "132 → 182", "Grow Part11", "13 alone", "power law"):
        expect(details).to_contain_text(text)
    for standing in explained["metrics"]:
        row = details.locator("tr", has=page.get_by_text(standing["metric"], exact=True)).last
        value, percentile = row.locator("td").all_inner_texts()[1:3]
        assert float(value.replace(",", "")) == pytest.approx(standing["value"], 0.006, 0.006)
        assert int(percentile) == standing["percentile"]
    head = released.git("rev-parse", "HEAD")
    source = f"https://gitlab.com/team/tools/app/-/blob/{head}/app/part11.py#L1"
    expect(details.locator("header a")).to_have_attribute("href", source)
    details.get_by_role("link", name="step0").first.click()
    expect(page.locator("#details-name")).to_contain_text("Part11.step0")
    page.go_back()
    expect(page.locator("#details-name")).to_have_text("Part11")
    expect(page.locator("#backtest")).not_to_be_empty()


def test_markup_in_names_stays_text(released, visit):
    add_odd_names(released).git("remote", "add", "origin", "https://github.com/o/r")
    page = settled(visit(released, "--since", "<b>@octocat</b>|`x`"))
    expect(page.locator("#changes h2")).to_have_text("Since <b>@octocat</b>|`x`")
    expect(page.locator(".ranking .place").first).to_have_text(f"{ODD_PATH}:1")
    expect(page.locator("#table .place").first).to_have_text(f"{ODD_PATH}:1")
    expect(page.locator("#coverage")).to_contain_text(f"{ODD_PATH}2.py was partly read")
    expect(page.locator("#map-list")).to_contain_text(ODD_FOLDER)
    expect(page.locator("#map-chart")).to_contain_text(ODD_FOLDER)
    for part in (".ranking", "#table"):
        url = urlsplit(page.get_attribute(f"{part} a.place", "href"))
        assert (unquote(url.path).split("/", 5)[5], url.fragment) == (ODD_PATH, "L1")
    page.locator(".ranking .name").first.click()
    expect(page.locator("#details")).to_contain_text(ODD_SUBJECT)
    expect(settled(page).locator("img, b")).to_have_count(0)


def test_narrow_and_dark(released, visit):
    released.commit({"app/" + "long" * 30 + ".py": python_class("Long" * 30, 15, 15)})
    page = settled(visit(released, viewport={"width": 360, "height": 700}, color_scheme="dark"))
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    card, chart = page.locator("#trends"), page.locator("#trends .main-svg").first
    for colour in ("rgb(27, 30, 35)", "rgb(255, 255, 255)"):
        expect(card).to_have_css("background-color", colour)
        expect(chart).to_have_css("background-color", colour)
        page.click("#theme")


def test_plain_folder_has_every_distribution_and_says_what_it_lacks(visit, tmp_path):
    page = settled(visit(write_files(tmp_path / "plain", sample_project())))
    for section in ("#changes", "#trends"):
        expect(page.locator(section)).to_contain_text("this folder is not kept in git")
    first = page.locator("#main-distributions figure").first
    expect(first).to_contain_text("threshold: CLAMI 49")
    expect(first.locator(".shapelayer path")).not_to_have_count(0)
    page.click("#more-distributions summary")
    expect(page.locator("#distributions figure")).to_have_count(
        page.evaluate("Object.keys(report.tables.class.metrics).length")
    )
    settled(page)


def test_policy_forbids_requests_and_other_scripts(project, visit):
    page = settled(visit(project))
    assert page.evaluate("fetch('data:,x').then(() => 'allowed', () => 'refused')") == "refused"
    page.evaluate("document.body.append(element('script', {}, 'window.ran = true'))")
    assert page.evaluate("window.ran") is None
    assert visit.faults
    visit.faults[:] = [fault for fault in visit.faults if "Content Security Policy" not in fault]


def test_language_that_lacks_some_metrics(repo, visit):
    for tag, branch in (("v1.0", ""), ("v1.1", "if (x > 1) x--;")):
        methods = f"int a(int x) {{ {branch} if (x > 0) x--; return x; }}\nint b() {{ return 1; }}"
        repo.commit({"A.java": f"class A {{\n{methods}\n}}\n"})
        repo.git("tag", tag)
    page = settled(visit(repo, "--language", "java"))
    page.locator(".changes .name").click()
    expect(page.locator("#details")).to_contain_text("complexity 2 → 3")
    assert "NaN" not in settled(page).inner_text("body")
