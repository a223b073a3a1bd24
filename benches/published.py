"""Published servers: install one outside the project, and record the tools that it really lists."""

import asyncio
import contextlib
import importlib.metadata
import json
import os
import shutil
import signal
import subprocess
import tempfile
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

Json = dict[str, Any]

LIST = Path(__file__).with_name("first-contact.toml")
PYTHON = "3.12"
PYTHON_SDKS = ("mcp", "fastmcp", "pydantic")
PROTOCOL = "2025-11-25"
REPLY_SECONDS = 240
LONGEST_REPLY = 64 * 2**20


class ServerError(Exception):
    """A failure that costs one server, and leaves the others to go on."""


@dataclass(frozen=True)
class Server:
    """One entry of the list, whose head explains each key."""

    id: str
    round: int
    registry: Literal["pypi", "npm", "crates"]
    package: str
    version: str
    command: list[str]
    source: str
    env: dict[str, str] = field(default_factory=dict)
    requires: list[str] = field(default_factory=list)
    not_listed: list[str] = field(default_factory=list)

    def folder(self, cache: Path) -> Path:
        return cache / f"{self.id}-{self.version}"

    def package_copy(self, cache: Path) -> Path:
        return self.folder(cache) / "package"

    def reply_file(self, cache: Path) -> Path:
        return self.folder(cache) / "reply.json"


def listed_servers() -> list[Server]:
    entries = tomllib.loads(LIST.read_text(encoding="utf-8"))
    return [Server(id=name, **entry) for name, entry in entries.items()]


def without_network() -> list[str]:
    # Only root may make a network namespace; anybody may be root in a user namespace.
    return ["unshare", "-n"] if os.geteuid() == 0 else ["unshare", "-n", "--map-root-user"]


def run(*command: str | Path) -> None:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise ServerError(f"{command[0]} ended with {done.returncode}: {done.stderr.strip()[-500:]}")


def install_from_pypi(server: Server, environment: Path, copy: Path) -> None:
    pinned = f"{server.package}=={server.version}"
    # Building from a source archive would run its code with the network at hand.
    pip_install = ["uv", "pip", "install", "--no-config", "--only-binary", ":all:", "--python", str(environment)]
    run("uv", "venv", "--no-config", "--no-project", "--python", PYTHON, environment)
    run(*pip_install, pinned, *server.requires)
    run(*pip_install, "--no-deps", "--target", copy, pinned)
    # A wheel has no manifest; a checkout would.
    site_packages = environment / f"lib/python{PYTHON}/site-packages"
    installed = importlib.metadata.distributions(path=[str(site_packages)])
    pins = sorted(f"{found.name}=={found.version}\n" for found in installed if found.name in PYTHON_SDKS)
    (copy / "requirements.txt").write_text("".join(pins), encoding="utf-8")


def install_from_npm(server: Server, environment: Path, copy: Path) -> None:
    flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--omit=dev"]
    environment.mkdir()
    run("npm", "install", *flags, "--prefix", environment, f"{server.package}@{server.version}", *server.requires)
    shutil.copytree(environment / "node_modules" / server.package, copy, ignore=shutil.ignore_patterns("node_modules"))


def install_from_crates(server: Server, environment: Path, copy: Path) -> None:
    # This unpacks the crate among Cargo's sources.
    run("cargo", "info", f"{server.package}@{server.version}")
    sources = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo")) / "registry/src"
    shutil.copytree(next(sources.glob(f"*/{server.package}-{server.version}")), copy)
    run("cargo", "fetch", "--manifest-path", copy / "Cargo.toml")
    build = ["--debug", "--locked", "--offline", "--target-dir", str(environment / "target")]
    run(*without_network(), "cargo", "install", *build, "--root", environment, "--path", copy)


def install(server: Server, cache: Path) -> None:
    """Install the server with its dependencies, and beside that a copy of the package alone.

    None of its code runs with the network at hand.
    """
    folder = server.folder(cache)
    receipt = folder / "installed.json"
    wanted = json.dumps([server.package, *server.requires])
    if receipt.exists() and receipt.read_text(encoding="utf-8") == wanted:
        return
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    installers = {"pypi": install_from_pypi, "npm": install_from_npm, "crates": install_from_crates}
    installers[server.registry](server, folder / "environment", server.package_copy(cache))
    receipt.write_text(wanted, encoding="utf-8")


class Client:
    """As much of an MCP client as it takes to list tools over standard input and output."""

    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin and process.stdout
        self.input = process.stdin
        self.output = process.stdout
        self.last_id = 0

    def send(self, message: Json) -> None:
        self.input.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")

    async def request(self, method: str, params: Json) -> Json:
        self.last_id += 1
        self.send({"id": self.last_id, "method": method, "params": params})
        async for line in self.output:
            try:
                message = json.loads(line)
            except ValueError:
                # Some servers log to standard output, and real clients carry on.
                continue
            if not isinstance(message, dict) or "method" in message or message.get("id") != self.last_id:
                continue
            if "error" in message:
                raise ServerError(f"it refused {method}: {message['error']}")
            return dict(message["result"])
        raise ServerError(f"it ended before it answered {method}")

    async def tool_pages(self) -> list[Json]:
        identity = {"name": "first-contact", "version": "1"}
        await self.request("initialize", {"protocolVersion": PROTOCOL, "capabilities": {}, "clientInfo": identity})
        self.send({"method": "notifications/initialized"})
        pages = [await self.request("tools/list", {})]
        while cursor := pages[-1].get("nextCursor"):
            pages.append(await self.request("tools/list", {"cursor": cursor}))
        return pages


async def ask_without_network(server: Server, folder: Path, home: str) -> list[Json]:
    programs = [folder / "environment/bin", folder / "environment/node_modules/.bin"]
    if node := shutil.which("node"):
        programs.append(Path(node).parent)
    variables = {
        "PATH": os.pathsep.join([*map(str, programs), os.defpath]),
        "HOME": home,
        "TMPDIR": home,
        "LANG": "C.UTF-8",
        "DO_NOT_TRACK": "1",
        "NO_UPDATE_NOTIFIER": "1",
        "FASTMCP_CHECK_FOR_UPDATES": "off",
        "OTEL_SDK_DISABLED": "true",
        "AWS_EC2_METADATA_DISABLED": "true",
        **server.env,
    }
    log = folder / "stderr.log"
    with log.open("wb") as errors:
        process = await asyncio.create_subprocess_exec(
            *without_network(),
            *server.command,
            cwd=home,
            env=variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            limit=LONGEST_REPLY,
            start_new_session=True,
        )
    try:
        return await asyncio.wait_for(Client(process).tool_pages(), REPLY_SECONDS)
    except TimeoutError:
        raise ServerError(f"no list of tools within {REPLY_SECONDS} s; see {log}") from None
    except ServerError as error:
        raise ServerError(f"{error}; see {log}") from None
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        await process.communicate()


def record(server: Server, cache: Path) -> None:
    """Save every page of the server's `tools/list` reply."""
    with tempfile.TemporaryDirectory() as home:
        pages = asyncio.run(ask_without_network(server, server.folder(cache), home))
    if not any(page.get("tools") for page in pages):
        raise ServerError("it lists no tools")
    server.reply_file(cache).write_text(json.dumps(pages, indent=1), encoding="utf-8")


def recorded_tools(server: Server, cache: Path) -> list[Json]:
    reply = server.reply_file(cache)
    if not reply.exists():
        raise ServerError(f"no reply in {cache}: run `record {server.id}` first")
    return [tool for page in json.loads(reply.read_text(encoding="utf-8")) for tool in page["tools"]]
