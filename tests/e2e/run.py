"""Fixes a flawed server on each real SDK, starts it, and checks what it replies.

Every folder in `servers` has the same two tools with the same flaws, so one set of checks fits all.
Name targets on the command line to run only those.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from client import Client, Json
from toolchains import ROOT, Cargo, Node, Python, Toolchain

ANALYZER = ROOT / "target" / "debug" / "mcp-analyzer"
SERVERS = Path(__file__).parent / "servers"
VALID_SEARCH = {"query": "Order", "limit": 1, "order": "newest"}
FOUND = {"query": "Order", "count": 2, "notes": ["Order twine"]}


@dataclass(frozen=True)
class Target:
    name: str
    server: str
    toolchain: Toolchain
    # Replacements that port the server to this SDK.
    port: dict[str, str] = field(default_factory=dict)
    checks_arguments: bool = True


@dataclass(frozen=True)
class Replies:
    tools: dict[str, Json]
    valid: Json
    out_of_range: Json
    failing: Json
    stray_lines: list[str]


SDK_1 = {"@modelcontextprotocol/sdk": "1.32.3"}
ZOD_4 = {"zod": "4.6.7"}
TO_FASTMCP = {"mcp.server.fastmcp": "fastmcp", "@mcp.tool()": "@mcp.tool"}
TO_MCP_2 = {"mcp.server.fastmcp": "mcp.server.mcpserver", "FastMCP": "MCPServer"}
TO_SDK_2 = {"sdk/server/mcp.js": "server", "sdk/server/stdio.js": "server/stdio"}
TARGETS = [
    Target("rmcp", "rust", Cargo(rmcp="3.16.0", schemars="1.2.3")),
    Target("mcp-1", "python", Python("mcp==1.30.0")),
    Target("mcp-1-listed", "python-listed", Python("mcp==1.30.0")),
    Target("mcp-2", "python", Python("mcp==2.4.1"), TO_MCP_2),
    Target("fastmcp-2", "python", Python("fastmcp==2.14.7"), TO_FASTMCP),
    Target("fastmcp-3", "python", Python("fastmcp==3.4.16"), TO_FASTMCP),
    Target("fastmcp-4", "python", Python("fastmcp==4.2.10"), TO_FASTMCP),
    Target("typescript-1", "typescript", Node(SDK_1 | ZOD_4)),
    Target("typescript-1-positional", "typescript-positional", Node(SDK_1 | {"zod": "3.25.76"})),
    Target("typescript-1-listed", "typescript-listed", Node(SDK_1 | ZOD_4), checks_arguments=False),
    Target("typescript-2", "typescript", Node({"@modelcontextprotocol/server": "2.6.0"} | ZOD_4), TO_SDK_2),
    Target("npm-fastmcp", "npm-fastmcp", Node({"fastmcp": "4.20.16"} | ZOD_4)),
]


def ask(target: Target, project: Path) -> Replies:
    with Client(target.toolchain.build(project), project) as client:
        return Replies(
            tools=client.tools(),
            valid=client.call("search_notes", VALID_SEARCH),
            out_of_range=client.call("search_notes", VALID_SEARCH | {"limit": 999}),
            failing=client.call("delete_note", {"text": "Buy a boat"}),
            stray_lines=client.stray_lines,
        )


def analyzer(project: Path, *options: str) -> str:
    command = [str(ANALYZER), "check", "--unsafe-fixes", "--exit-zero", *options]
    return subprocess.run(command, cwd=project, capture_output=True, text=True, check=True).stdout


def is_error(reply: Json) -> bool:
    return "error" in reply or reply["result"].get("isError", False)


def text(reply: Json) -> str:
    return "".join(block["text"] for block in reply["result"]["content"])


def check(target: Target, before: Replies, after: Replies) -> None:
    assert list(after.tools) == list(before.tools)
    for name, tool in before.tools.items():
        assert not tool.get("annotations"), tool
        for key in ("properties", "required"):
            assert list(after.tools[name]["inputSchema"].get(key, [])) == list(tool["inputSchema"].get(key, []))

    search, delete = after.tools["search_notes"], after.tools["delete_note"]
    assert search["annotations"]["readOnlyHint"] is True, search
    assert (delete["annotations"]["readOnlyHint"], delete["annotations"]["destructiveHint"]) == (False, True), delete
    parameters = search["inputSchema"]["properties"]
    assert (parameters["limit"]["minimum"], parameters["limit"]["maximum"]) == (1, 50), parameters
    assert parameters["order"]["enum"] == ["newest", "oldest"], parameters
    assert all(parameter["description"] for parameter in parameters.values()), parameters
    assert search["outputSchema"]["properties"].keys() == FOUND.keys(), search

    assert not is_error(after.valid), after.valid
    assert json.loads(text(before.valid)) == json.loads(text(after.valid)) == FOUND, after.valid
    assert after.valid["result"]["structuredContent"] == FOUND, after.valid

    assert not is_error(before.out_of_range), before.out_of_range
    assert is_error(after.out_of_range) == target.checks_arguments, after.out_of_range

    assert not is_error(before.failing), before.failing
    assert after.failing["result"]["isError"] is True, after.failing
    assert text(before.failing) in text(after.failing), after.failing
    assert after.stray_lines == []


def verify(target: Target) -> None:
    with tempfile.TemporaryDirectory() as folder:
        project = Path(shutil.copytree(SERVERS / target.server, Path(folder) / "notebook", copy_function=shutil.copy))
        for source in project.glob("server.*"):
            for old, new in target.port.items():
                source.write_text(source.read_text().replace(old, new))
        target.toolchain.set_up(project)
        before = ask(target, project)
        diff = analyzer(project, "--diff")
        try:
            analyzer(project, "--fix")
            assert analyzer(project, "--diff") == "", "a second run would change more"
            check(target, before, ask(target, project))
        except Exception as error:
            error.add_note(diff)
            raise


def main() -> int:
    names = sys.argv[1:] or [target.name for target in TARGETS]
    by_name = {target.name: target for target in TARGETS}
    if unknown := set(names) - by_name.keys():
        sys.exit(f"There is no target {', '.join(sorted(unknown))}. Choose from: {', '.join(by_name)}")
    failures = 0
    with ThreadPoolExecutor(max_workers=3) as pool:
        for name, outcome in [(name, pool.submit(verify, by_name[name])) for name in names]:
            error = outcome.exception()
            print(f"{'FAILED' if error else 'ok'} {name}", flush=True)
            if error:
                sys.excepthook(type(error), error, error.__traceback__)
                failures += 1
    print(f"{len(names) - failures} of {len(names)} servers work after their fixes")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
