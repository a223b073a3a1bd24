#!/usr/bin/env node
// Runs the binary of the package for this platform, which npm installs as an optional dependency.
"use strict";

const { spawn } = require("node:child_process");

const platformPackage = `mcp-analyzer-${process.platform}-${process.arch}`;

/** @param {string} message @returns {never} */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(2);
}

function binary() {
  try {
    return require.resolve(`${platformPackage}/mcp-analyzer${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    return fail(
      `the package ${platformPackage}, which holds the program, is not installed. ` +
        "Install mcp-analyzer again with optional dependencies on, or build it with cargo.",
    );
  }
}

const child = spawn(binary(), process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`could not start mcp-analyzer: ${error.message}`));
// An editor stops its language server by signalling the process that it started.
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
  process.on(signal, () => child.kill(signal));
}
child.on("exit", (code, signal) => {
  process.exitCode = code ?? 2;
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
});
