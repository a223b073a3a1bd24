#!/usr/bin/env python3
"""Measure mcp-analyzer against its targets for speed and memory. Needs Linux and Python 3.11.

Exits with 1 when a target is missed.
"""

import argparse
import functools
import itertools
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import workloads
from editor import Editor, keystrokes, type_and_delete
from workloads import LANGUAGES, Language

ROOT = Path(__file__).resolve().parent.parent
ROUNDS = 5
TYPED_TOOLS = [5, 35, 65, 95]


@dataclass(frozen=True)
class Setup:
    binary: Path
    bare_parse: Path
    doctor: str
    servers: list[Path]
    scratch: Path

    def folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch, prefix="bench"))


@dataclass(frozen=True)
class Result:
    what: str
    figure: float
    limit: float
    detail: str


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    megabytes: float


def cost(command: Sequence[str | Path]) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(f"{command} ended with {process.returncode}")
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss / 1024)


def check(setup: Setup, folder: Path) -> Cost:
    return cost([setup.binary, "check", folder, "--output-format", "json"])


def tools_in(setup: Setup, folder: Path) -> list[dict[str, Any]]:
    output = subprocess.check_output(
        [setup.binary, "tools", "--output-format", "json"], cwd=folder, stderr=subprocess.DEVNULL
    )
    return list(json.loads(output)["tools"])


def expect_tools(setup: Setup, folder: Path, count: int) -> None:
    """Stop unless the work that is timed is really done."""
    found = len(tools_in(setup, folder))
    if found != count:
        sys.exit(f"found {found} tools of {count} in {folder}")


def compare(setup: Setup) -> Iterator[Result]:
    """CPU time on real servers, against mcp-doctor's."""
    if not setup.servers or not shutil.which(setup.doctor):
        sys.exit("compare needs --servers, and mcp-doctor (pip install mcp-server-lint==0.35.7)")
    # By turns, so that both meet the same machine.
    runs = [(check(setup, folder), cost([setup.doctor, folder, "--json"]).cpu, folder) for folder in setup.servers]
    ours, theirs = sum(run[0].cpu for run in runs), sum(run[1] for run in runs)
    detail = f"{ours:.2f} s against {theirs:.1f} s, 1/{theirs / ours:.0f}"
    yield Result(f"CPU time / mcp-doctor's, {len(runs)} servers", ours / theirs, 1 / 12, detail)
    own, peer, folder = max(runs, key=lambda run: run[0].cpu / run[1])
    yield Result(
        "the same, on the worst server", own.cpu / peer, 1 / 2, f"{own.cpu:.2f} s against {peer:.2f} s, {folder}"
    )
    own, _, folder = max(runs, key=lambda run: run[0].megabytes)
    yield Result("peak MB, on the worst server", own.megabytes, 300, str(folder))


def place_in_a_description(folder: Path, tools: list[dict[str, Any]]) -> tuple[Path, int, int]:
    """A file, line and column after the first word of any description, from the middle of the list on."""
    for tool in tools[len(tools) // 2 :] + tools:
        place = tool["_meta"]["mcp-analyzer"]
        # Where no text is predicted, the first prose in the definition is its default.
        source = "\n".join((folder / place["file"]).read_text().split("\n")[place["line"] :])
        texts = re.findall(r'"description": "([^"]+)', json.dumps(tool)) or re.findall(r"[A-Z]\w+ \w[\w ]+|$", source)
        opening, home = texts[0].strip()[:20], folder / place["file"]
        for file in [home, *sorted(folder.rglob(f"*{home.suffix}"))]:
            for number, line in enumerate(file.read_text().split("\n")):
                if " " in opening and opening in line and line.isascii():
                    return file.resolve(), number, line.index(opening) + opening.index(" ") + 1
    sys.exit(f"no description of {folder} stands on one line of its source")


def keystroke_cpu(setup: Setup, folder: Path) -> float:
    """The median for a word that is typed into a description and deleted again."""
    file, line, column = place_in_a_description(folder, tools_in(setup, folder))
    with Editor(setup.binary, folder.resolve(), file) as editor:
        editor.await_servers()
        return statistics.median(map(editor.cpu, type_and_delete(line, column, "the newest of ")))


def live(setup: Setup) -> Iterator[Result]:
    """CPU time of a keystroke in a description: on real servers of 30 tools or more, and as tools grow."""
    for folder in setup.servers:
        if (count := len(tools_in(setup, folder))) >= 30:
            key, cold = keystroke_cpu(setup, folder), statistics.median(check(setup, folder).cpu for _ in range(3))
            detail = f"{key * 1e3:.0f} ms against {cold * 1e3:.0f} ms, {folder}"
            yield Result(f"keystroke / cold check, {count} tools", key / cold, 0.15, detail)
    for language in LANGUAGES:
        costs = []
        for modules in (0, 9):
            folder = setup.folder()
            workloads.server(folder, language, 30, modules)
            costs.append(keystroke_cpu(setup, folder))
        detail = f"{costs[0] * 1e3:.1f} ms to {costs[1] * 1e3:.1f} ms"
        yield Result(f"keystroke for 10x the tools, {language.name}", costs[1] / costs[0], 2, detail)


def latency(setup: Setup, language: Language, root: Path, file: Path, where: str) -> Result:
    """Bare parses are spread among the keystrokes, so that both meet the same machine."""
    waits, parses = [], []
    with (
        Editor(setup.binary, root, file) as editor,
        subprocess.Popen([setup.bare_parse], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as parser,
    ):
        assert parser.stdin and parser.stdout
        editor.await_servers()
        before = editor.diagnostics
        for tool in TYPED_TOOLS:
            for number, keystroke in enumerate(keystrokes(file.read_text(), language, tool)):
                waits.append(editor.press(keystroke) * 1e3)
                if number % 10 == 0:
                    print(file, file=parser.stdin, flush=True)
                    parses.append(int(parser.stdout.readline()) / 1e6)
        if not before or editor.diagnostics != before:
            sys.exit(f"the diagnostics of {file} are not what they were before the typing was undone")
    p95, parse = statistics.quantiles(waits, n=20)[-1], statistics.median(parses)
    detail = f"p95 {p95:.1f} ms, median {statistics.median(waits):.1f} ms, parse {parse:.1f} ms"
    return Result(f"keystroke p95 / bare parse, {language.name}, {where}", p95 / parse, 1, detail)


def typing(setup: Setup) -> Iterator[Result]:
    """From a keystroke to its diagnostics, in a file of 2,000 lines and 100 tools."""
    for language in LANGUAGES:
        root = setup.folder()
        file = workloads.server(root, language, tools=100)
        expect_tools(setup, root, 100)
        yield latency(setup, language, root, file, "alone")
        # In the server's own project, where they could cost the most.
        workloads.other_files(file.parent, language, count=10_000, lines=100)
        yield latency(setup, language, root, file, "among 10,000 files")
        shutil.rmtree(root)


def growth(setup: Setup, what: str, small: Path, large: Path) -> Result:
    """Ten small runs take turns with one large. One alone would say more of the machine's load than of the code."""
    before = after = 0.0
    for _ in range(ROUNDS):
        before += statistics.mean(check(setup, small).cpu for _ in range(10)) / ROUNDS
        after += check(setup, large).cpu / ROUNDS
    return Result(f"CPU time for 10x {what}", after / before, 12, f"{before:.3f} s to {after:.3f} s")


def monorepo(setup: Setup) -> Iterator[Result]:
    """Memory on 100 servers and a million lines, and time against a tenth of that."""
    small, large = setup.folder(), setup.folder()
    workloads.monorepo(small, servers=10)
    workloads.monorepo(large, servers=100)
    expect_tools(setup, large, 10_000)
    lines = sum(path.read_bytes().count(b"\n") for path in large.rglob("*.*"))
    whole = check(setup, large)
    detail = f"{lines:,} lines, {whole.cpu:.1f} s CPU, {whole.wall:.1f} s wall"
    yield Result("peak MB, check of 100 servers", whole.megabytes, 300, detail)
    with Editor(setup.binary, large, large / "server0" / LANGUAGES[0].main) as editor:
        editor.await_servers()
        yield Result("peak MB, language server on the same", editor.megabytes("VmHWM"), 300, "")
    yield growth(setup, "the files", small, large)


def scaling(setup: Setup) -> Iterator[Result]:
    """From 200 tools to 2,000: enough that start-up does not flatter the ratio."""
    shapes = {"in one file": [(200, 0), (2000, 0)], "on one server": [(20, 9), (20, 99)]}
    for language, (shape, sizes) in itertools.product(LANGUAGES, shapes.items()):
        folders = []
        for tools, modules in sizes:
            folder = setup.folder()
            workloads.server(folder, language, tools, modules)
            expect_tools(setup, folder, tools * (modules + 1))
            folders.append(folder)
        yield growth(setup, f"the tools {shape}, {language.name}", *folders)


def edits(setup: Setup) -> Iterator[Result]:
    """Resident memory over 1,000 edits, each of them analysed, in a file of 20 tools."""
    for language in LANGUAGES:
        root = setup.folder()
        file = workloads.server(root, language, tools=20)
        keys = itertools.cycle([key for tool in range(20) for key in keystrokes(file.read_text(), language, tool)])
        sizes = []
        with Editor(setup.binary, root, file) as editor:
            for _ in range(10):
                for keystroke in itertools.islice(keys, 100):
                    editor.press(keystroke)
                sizes.append(editor.megabytes("VmRSS"))
        detail = f"{sizes[0]:.1f} MB to {sizes[-1]:.1f} MB"
        yield Result(f"memory at edit 1,000 / at edit 100, {language.name}", sizes[-1] / sizes[0], 1.1, detail)


BENCHMARKS: dict[str, Callable[[Setup], Iterator[Result]]] = {
    benchmark.__name__: benchmark for benchmark in (compare, live, typing, monorepo, scaling, edits)
}


@functools.cache
def built() -> dict[str, Path]:
    """The product and the yardstick, by name. Built apart, each would compile the whole library."""
    targets = ["--bin", "mcp-analyzer", "--bench", "bare_parse"]
    command = ["cargo", "build", "--profile=dist", "--locked", "--message-format=json-render-diagnostics", *targets]
    messages = [json.loads(line) for line in subprocess.check_output(command, cwd=ROOT).splitlines()]
    return {it["target"]["name"]: Path(it["executable"]) for it in messages if it.get("executable")}


def main() -> int:
    listing = "\n".join(f"  {name:9} {benchmark.__doc__}" for name, benchmark in BENCHMARKS.items())
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=f"benchmarks:\n{listing}", formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--only", nargs="+", choices=BENCHMARKS, metavar="BENCHMARK", help="default: all that can run")
    parser.add_argument(
        "--servers", nargs="+", type=Path, default=[], metavar="FOLDER", help="real servers to compare on"
    )
    parser.add_argument("--doctor", default="mcp-doctor", help="the mcp-doctor command")
    parser.add_argument("--bin", type=Path, help="the mcp-analyzer to measure; default: a `dist` build")
    parser.add_argument("--bare-parse", type=Path, help="the yardstick; default: a `dist` build of bare_parse.rs")
    arguments = parser.parse_args()
    names = arguments.only or [name for name in BENCHMARKS if name != "compare" or arguments.servers]
    binary = arguments.bin or built()["mcp-analyzer"]
    bare_parse = arguments.bare_parse or built()["bare_parse"]
    missed = 0
    with tempfile.TemporaryDirectory() as scratch:
        setup = Setup(binary.resolve(), bare_parse.resolve(), arguments.doctor, arguments.servers, Path(scratch))
        for result in (result for name in names for result in BENCHMARKS[name](setup)):
            missed += result.figure > result.limit
            verdict = "MISSED" if result.figure > result.limit else "met"
            print(
                f"{verdict:6} {result.figure:7.3g} <= {result.limit:<5g} {result.what:62} {result.detail}", flush=True
            )
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
