"""Holds the reports against the programs that read them. `.ci/packaging reports` runs this."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

import jsonschema
from markdown_it import MarkdownIt
from playwright.sync_api import Page, expect, sync_playwright

MARKUP = "</p></script><img src=x onerror=document.title=1> <b>bold</b> [link](x) *stars* `ticks` | &amp; @someone"

SMALL_SERVER = f'''
from fastmcp import FastMCP

mcp = FastMCP("<i>notes</i>")


@mcp.tool
def search_notes(query: str, limit: int = 10) -> str:
    """Search the notes. {MARKUP}"""
    limit = max(1, min(limit, 50))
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


def report(source: str, output_format: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "my server [1].py").write_text(source, encoding="utf-8")
        command = [os.environ["MCP_ANALYZER"], "check", "--exit-zero", "--output-format", output_format]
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


class Browser(unittest.TestCase):
    def open(self, html: str) -> Page:
        playwright = sync_playwright().start()
        self.addCleanup(playwright.stop)
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("google-chrome"),
            # Chromium does not start as root with its sandbox on.
            chromium_sandbox=hasattr(os, "geteuid") and os.geteuid() != 0,
        )
        self.addCleanup(browser.close)
        page = browser.new_context(offline=True).new_page()
        surprises: list[object] = []
        page.on("pageerror", lambda error: surprises.append(error))
        page.on("request", lambda request: surprises.append(request))
        self.addCleanup(self.assertEqual, surprises, [])
        page.set_content(html)
        return page

    def test_markup_in_the_source_stays_text_in_html(self) -> None:
        page = self.open(report(SMALL_SERVER, "html"))
        expect(page).to_have_title("<i>notes</i>: MCP tool review")
        expect(page.locator("h1")).to_have_text("<i>notes</i>")
        expect(page.locator("[data-name=search_notes] .description")).to_have_text(f"Search the notes. {MARKUP}")
        expect(page.locator(".name", has_text=MARKUP)).to_be_visible()
        expect(page.locator("img, a, .description *")).to_have_count(0)
        expect(page.locator("script")).to_have_count(1)

    def test_markup_in_the_source_stays_text_in_markdown(self) -> None:
        page = self.open(MarkdownIt("commonmark").enable("table").render(report(SMALL_SERVER, "markdown")))
        expect(page.locator("h1")).to_contain_text("<i>notes</i>")
        expect(page.locator("td", has_text=MARKUP)).to_have_count(1)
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
        expect(page.locator(".tool .finding:visible")).to_have_count(0)
        page.fill("#name", "ITEM_1")
        expect(page.locator("#shown")).to_have_text("11 of 100 tools")
        page.fill("#name", "delete")
        expect(tools).to_have_count(25)
        page.click("button[data-rule=missing-description]")
        page.click("#unfold")
        expect(page.locator(".finding:visible")).to_have_count(25)
        page.select_option("#level", "error")
        expect(tools).to_have_count(0)
