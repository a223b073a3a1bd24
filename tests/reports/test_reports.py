"""Holds the reports against the programs that read them. `.ci/packaging reports` runs this."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

import jsonschema
from markdown_it import MarkdownIt
from playwright.sync_api import Browser, Locator, Page, Playwright, expect, sync_playwright

MARKUP = "</p></script><img src=x onerror=document.title=1> <b>bold</b> [link](x) *stars* `ticks` | &amp; @someone"

SMALL_SERVER = f'''
from fastmcp import FastMCP

mcp = FastMCP("<i>notes</i>")


@mcp.tool
def search_notes(query: str, limit: int = 10) -> str:
    """Search the notes. {MARKUP}"""
    if not 1 <= limit <= 50:
        raise ValueError("limit must be from 1 to 50")
    return query[:limit]


@mcp.tool(name={MARKUP!r})
def badly_named() -> str:
    """Café 🎉"""
    return "ok"


@mcp.tool
def delete_note(note_id: str) -> str:
    return note_id
'''

LARGE_SERVER = 'from fastmcp import FastMCP\nmcp = FastMCP("large")\n' + "".join(
    f"@mcp.tool\ndef {'get' if n % 4 else 'delete'}_item_{n}(limit: int) -> int:\n    return limit\n"
    for n in range(100)
)


SHARED_MODEL = (
    "import os\nfrom fastmcp import FastMCP\nfrom pydantic import BaseModel\nmcp = FastMCP('shared')\n"
    "class Page(BaseModel):\n    timeout: int\n"
    "@mcp.tool\ndef count_the_lines_of_one_long_file(name: str) -> int:\n    return os.system('wc ' + name)\n"
    + "".join(f"@mcp.tool\ndef list_things_{n}(page: Page) -> int:\n    return page.timeout\n" for n in range(12))
)

LONG_WORD = "unbreakable" * 6
LONG_NAMES = "from fastmcp import FastMCP\n" + "".join(
    f"""
{server} = FastMCP("{LONG_WORD}")

@{server}.tool
def {server}_{LONG_WORD}({LONG_WORD}_limit: int = 10) -> int:
    if not 1 <= {LONG_WORD}_limit <= 50:
        raise ValueError("{LONG_WORD}")
    return {LONG_WORD}_limit
"""
    for server in ["first", "second"]
)

# Read two frames on, since browsers adjust the scrolling when they draw.
PLACE = """async () => {
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    return {top: scrollY, unfolded: document.querySelectorAll("details[open]").length};
}"""

# Playwright's profile turns off updates, health reports and Safe Browsing. These are the other background requests.
QUIET_FIREFOX = {
    "app.normandy.enabled": False,
    "app.shield.optoutstudies.enabled": False,
    "browser.newtabpage.activity-stream.telemetry": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.update.enabled": False,
    "browser.topsites.contile.enabled": False,
    "dom.push.connection.enabled": False,
    "extensions.blocklist.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "network.captive-portal-service.enabled": False,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.server": "",
    "toolkit.telemetry.unified": False,
}


def installed(*names: str) -> str:
    for name in names:
        if path := shutil.which(name):
            return path
    raise FileNotFoundError(f"{' or '.join(names)} must be on the PATH")


def report(source: str, output_format: str, *options: str, file: str = "my server [1].py") -> str:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, file).write_text(source, encoding="utf-8")
        command = [os.environ["MCP_ANALYZER"], "check", "--exit-zero", "--output-format", output_format, *options]
        return subprocess.run(command, cwd=folder, check=True, capture_output=True, encoding="utf-8").stdout


class Sarif(unittest.TestCase):
    def test_validates_against_the_published_schema(self) -> None:
        schema = json.loads(Path(os.environ["SARIF_SCHEMA"]).read_text(encoding="utf-8"))
        for source in (SMALL_SERVER, LARGE_SERVER, ""):
            log = json.loads(report(source, "sarif"))
            jsonschema.validate(log, schema, format_checker=jsonschema.FormatChecker())
            self.assertEqual(bool(log["runs"][0]["results"]), bool(source))

    def test_a_fix_applied_by_line_and_column_mends_its_finding(self) -> None:
        def results(source: str) -> list[Any]:
            found = json.loads(report(source, "sarif"))["runs"][0]["results"]
            return [result for result in found if result["ruleId"] == "unbounded-number"]

        def offset(line: int, column: int) -> int:
            return sum(map(len, SMALL_SERVER.splitlines(keepends=True)[: line - 1])) + column - 1

        [fix] = results(SMALL_SERVER)[0]["fixes"]
        mended = SMALL_SERVER
        for replacement in reversed(fix["artifactChanges"][0]["replacements"]):
            at = replacement["deletedRegion"]
            start, end = offset(at["startLine"], at["startColumn"]), offset(at["endLine"], at["endColumn"])
            mended = mended[:start] + replacement["insertedContent"]["text"] + mended[end:]
        compile(mended, "server.py", "exec")
        self.assertEqual(results(mended), [])


class InAnyBrowser:
    """The tests that each browser's class inherits."""

    @staticmethod
    def launch(playwright: Playwright) -> Browser:
        raise NotImplementedError

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = cls.launch(cls.enterClassContext(sync_playwright()))
        cls.addClassCleanup(cls.browser.close)

    def open(self, html: str, **settings: Any) -> Page:
        page = self.enterContext(self.browser.new_context(offline=True, **settings)).new_page()
        surprises: list[object] = []
        page.on("pageerror", lambda error: surprises.append(error))
        file = Path(self.enterContext(tempfile.TemporaryDirectory()), "report.html")
        file.write_text(html, encoding="utf-8")
        page.on("request", lambda request: None if request.url == file.as_uri() else surprises.append(request))
        self.addCleanup(self.assertEqual, surprises, [])
        page.goto(file.as_uri())
        return page

    def test_markup_in_the_source_stays_text_in_html(self) -> None:
        page = self.open(report(SMALL_SERVER, "html"))
        expect(page).to_have_title("<i>notes</i>: MCP tool review")
        expect(page.locator("h1").first).to_have_text("<i>notes</i>")
        expect(page.locator("[data-name=search_notes] .description")).to_have_text(f"Search the notes. {MARKUP}")
        expect(page.locator(".name", has_text=MARKUP)).to_be_visible()
        expect(page.locator("img, a[href=x], .description *")).to_have_count(0)
        expect(page.locator("script")).to_have_count(1)

    def test_markup_in_the_source_stays_text_in_markdown(self) -> None:
        page = self.open(MarkdownIt("commonmark").enable("table").render(report(SMALL_SERVER, "markdown")))
        expect(page.locator("h1")).to_contain_text("<i>notes</i>")
        expect(page.locator("body")).to_contain_text("onerror=document.title=1")
        expect(page.locator("img, a, b, i, em, script")).to_have_count(0)

    def test_findings_stand_beside_the_definition(self) -> None:
        tool = self.open(report(SMALL_SERVER, "html")).locator("[data-name=search_notes]")
        definition = tool.locator(".description").bounding_box()
        finding = tool.locator("[data-rule=unbounded-number]").bounding_box()
        assert definition and finding
        self.assertGreaterEqual(finding["x"], definition["x"] + definition["width"])

    def test_filters_narrow_a_hundred_tools(self) -> None:
        page = self.open(report(LARGE_SERVER, "html"))
        tools = page.locator(".tool:visible")
        expect(tools).to_have_count(100)
        page.fill("#name", "ITEM_1")
        expect(page.locator("#shown")).to_have_text("11 of 100 tools")
        page.fill("#name", "delete limit")
        expect(tools).to_have_count(25)
        page.select_option("#rule", "missing-description")
        expect(page.locator(".finding:visible")).to_have_count(25)
        page.select_option("#level", "error")
        expect(page.locator("#nothing")).to_be_visible()
        page.click("#clear")
        expect(tools).to_have_count(100)

    def test_the_first_match_stays_in_view_while_typing(self) -> None:
        page = self.open(report(LARGE_SERVER, "html"))
        for letter in "item_9":
            page.locator("#name").press(letter)
            expect(page.locator(".tool:visible").first).to_be_in_viewport()

    def test_back_restores_the_filter_and_the_order(self) -> None:
        page = self.open(report(LARGE_SERVER, "html"))
        page.fill("#name", "delete")
        page.click("[data-column=name]")
        page.goto("about:blank")
        page.go_back()
        expect(page.locator("#name")).to_have_value("delete")
        expect(page.locator(".tool:visible")).to_have_count(25)
        expect(page.locator(".tool:visible .name").nth(1)).to_have_text("delete_item_4")

    def test_the_address_holds_the_filter_and_the_order(self) -> None:
        page = self.open(report(LARGE_SERVER, "html"))
        page.fill("#name", "delete")
        for first in ["delete_item_0", "delete_item_96"]:
            page.click("[data-column=name]")
            expect(page.locator(".tool:visible .name").first).to_have_text(first)
        expect(page).to_have_url(re.compile("#name=delete&sort=-name$"))
        page.goto(page.url.replace("delete&", "get&"))
        expect(page.locator("#name")).to_have_value("get")
        expect(page.locator(".tool:visible .name").first).to_have_text("get_item_99")

    def test_back_returns_to_the_place_in_a_filtered_list(self) -> None:
        page = self.open(report(LARGE_SERVER, "html"))
        page.select_option("#rule", "missing-description")
        page.locator(".tool > summary").first.click()
        link = page.locator(".finding:visible .head a").nth(30)
        link.evaluate("link => link.scrollIntoView({block: 'center'})")
        place = self.follow(page, link)
        expect(page.locator("#about-missing-description")).to_be_in_viewport()
        page.evaluate("history.back()")
        expect(page.locator("#rule")).to_have_value("missing-description")
        self.assert_at(page, place)

    def test_back_and_forward_return_to_the_place_on_each_side_of_a_filter(self) -> None:
        page = self.open(report(LARGE_SERVER, "html"))
        page.click("#unfold")
        page.evaluate("scrollTo(0, 100)")
        unfiltered = self.follow(page, page.locator("[data-filter=missing-description]"))
        expect(page.locator("#rule")).to_have_value("missing-description")
        self.assertEqual(page.evaluate(PLACE)["top"], 0)
        filtered = self.scroll(page, 3000)
        for step, rule, place in [(-1, "", unfiltered), (1, "missing-description", filtered)]:
            page.evaluate("step => history.go(step)", step)
            expect(page.locator("#rule")).to_have_value(rule)
            self.assert_at(page, place)

    def test_the_place_outlasts_a_reload_and_another_page(self) -> None:
        page = self.open(report(LARGE_SERVER, "html"))
        page.click("#unfold")
        page.locator(".finding .head a").first.click()
        place = self.scroll(page, 3000)
        page.reload()
        self.assert_at(page, place)
        page.goto("about:blank")
        page.go_back()
        self.assert_at(page, place)

    def test_a_report_written_again_starts_with_its_own_folds(self) -> None:
        page = self.open(report(LARGE_SERVER, "html"))
        self.scroll(page, 100)
        Path(url2pathname(urlsplit(page.url).path)).write_text(report(SMALL_SERVER, "html"), encoding="utf-8")
        page.reload()
        expect(page.locator(".tool[open]")).to_have_count(3)

    def test_a_link_to_the_present_address_still_leads_there(self) -> None:
        page = self.open(report(LARGE_SERVER, "html"))
        page.click("#unfold")
        for _ in range(2):
            page.locator(".finding[data-rule=missing-description] .head a").first.click()
            expect(page.locator("#about-missing-description")).to_be_in_viewport()

    def assert_at(self, page: Page, place: Any) -> None:
        now = page.evaluate(PLACE)
        self.assertAlmostEqual(now["top"], place["top"], delta=1)
        self.assertEqual(now["unfolded"], place["unfolded"])

    def follow(self, page: Page, link: Locator) -> Any:
        """Clicks, and gives the place that it left. `Locator.click` may scroll first."""
        place, box = page.evaluate(PLACE), link.bounding_box()
        assert box
        page.mouse.click(box["x"] + 5, box["y"] + 5)
        return place

    def scroll(self, page: Page, top: int) -> Any:
        """Scrolls, and gives the place once the page has saved it."""
        page.evaluate("top => scrollTo(0, top)", top)
        page.wait_for_function("() => history.state?.top === scrollY")
        return page.evaluate(PLACE)

    def test_folding_and_unfolding_do_as_they_say(self) -> None:
        page = self.open(report(SMALL_SERVER, "html"))
        for button, count in [("#fold", 0), ("#fold", 0), ("#unfold", 3)]:
            page.click(button)
            expect(page.locator(".tool[open]")).to_have_count(count)

    def test_a_shared_finding_stands_once_with_its_tools(self) -> None:
        page = self.open(report(SHARED_MODEL, "html"))
        page.select_option("#rule", "unbounded-number")
        expect(page.locator(".finding:visible")).to_have_count(1)
        expect(page.locator(".finding:visible .sharers")).to_contain_text("In 12 tools")

    def test_an_error_leads_to_its_line_and_its_rule(self) -> None:
        self.follow_the_error(self.open(report(SHARED_MODEL, "html")))

    def follow_the_error(self, page: Page) -> None:
        page.locator(".errors a", has_text="command-injection").click()
        finding = page.locator(".finding[data-rule=command-injection]")
        expect(finding).to_be_in_viewport()
        expect(finding.locator("mark")).to_contain_text("name")
        finding.locator(".head a").click()
        expect(page.locator("#about-command-injection")).to_be_in_viewport()

    def test_a_hidden_finding_is_not_called_none(self) -> None:
        page = self.open(report(SMALL_SERVER, "html", "--select", "unbounded-number"))
        expect(page.locator("[data-name=delete_note]")).not_to_contain_text("No findings.")

    def test_a_phone_shows_whole_names_below_the_bar(self) -> None:
        page = self.open(report(SHARED_MODEL, "html"), viewport={"width": 360, "height": 700})
        page.fill("#name", "things_1")
        bar, name = page.locator("#filters").bounding_box(), page.locator(".tool:visible .name").first.bounding_box()
        assert bar and name
        self.assertGreaterEqual(name["y"], bar["y"] + bar["height"])
        self.assertLess(name["height"], 30)
        self.assertLessEqual(page.evaluate("document.documentElement.scrollWidth"), 360)

    def test_nothing_is_wider_than_a_phone(self) -> None:
        page = self.open(report(LONG_NAMES, "html", file=f"{LONG_WORD}.py"), viewport={"width": 360, "height": 700})
        page.locator("details").evaluate_all("folds => folds.forEach(fold => fold.open = true)")
        for selector in [".index td", ".definition summary", ".fix summary"]:
            expect(page.locator(selector, has_text=LONG_WORD).first).to_be_visible()
        self.assertEqual(
            page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth"), 0
        )
        # Short labels are not squeezed in return.
        for label in page.locator(".parts th").all():
            self.assertLess(label.evaluate("label => label.offsetHeight"), 40)


class Chromium(InAnyBrowser, unittest.TestCase):
    @staticmethod
    def launch(playwright: Playwright) -> Browser:
        return playwright.chromium.launch(
            executable_path=installed("chromium", "google-chrome"),
            # Chromium does not start as root with its sandbox on.
            chromium_sandbox=hasattr(os, "geteuid") and os.geteuid() != 0,
        )

    # Playwright can neither turn off scripts nor emulate print in a stock Firefox.

    def test_an_error_leads_to_its_line_and_its_rule_without_scripts(self) -> None:
        page = self.open(report(SHARED_MODEL, "html"), java_script_enabled=False)
        expect(page.locator("#filters")).to_be_hidden()
        self.follow_the_error(page)

    def test_print_shows_the_findings_of_folded_tools(self) -> None:
        page = self.open(report(LARGE_SERVER, "html"))
        page.emulate_media(media="print")
        expect(page.locator("#filters")).to_be_hidden()
        self.assertGreater(page.locator(".tool").first.evaluate("tool => tool.offsetHeight"), 150)


class Firefox(InAnyBrowser, unittest.TestCase):
    @staticmethod
    def launch(playwright: Playwright) -> Browser:
        return playwright.firefox.launch(
            # Drives a stock Firefox over WebDriver BiDi, in place of Playwright's patched build.
            channel="moz-firefox",
            executable_path=installed("firefox-esr", "firefox"),
            # Playwright misses the return to a cached page. It turns that cache off in Chromium too.
            firefox_user_prefs=QUIET_FIREFOX | {"browser.sessionhistory.max_total_viewers": 0},
            # Firefox then refuses to connect to other machines, and heeds `services.settings.server`.
            env={**os.environ, "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"},
        )
