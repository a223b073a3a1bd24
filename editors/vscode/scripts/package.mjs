// Builds mcp-analyzer.vsix for this platform: `npm run package [-- BINARY [VSCE_TARGET]]`.
// Without BINARY it makes a release build of the server first.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const folder = resolve(import.meta.dirname, "..");
const repository = resolve(folder, "../..");
const [given, target = `${process.platform}-${process.arch}`] = process.argv.slice(2);
const program = target.startsWith("win32") ? "mcp-analyzer.exe" : "mcp-analyzer";
const dist = join(folder, "dist");

if (!given) {
  execFileSync("cargo", ["build", "--release", "--locked", "--target-dir", "target"], {
    cwd: repository,
    stdio: "inherit",
  });
}
const binary = given ? resolve(process.env.INIT_CWD ?? ".", given) : join(repository, "target/release", program);

rmSync(dist, { recursive: true, force: true });
mkdirSync(dist);
copyFileSync(binary, join(dist, program));
copyFileSync(join(repository, "LICENSE"), join(dist, "LICENSE"));
await build({
  entryPoints: [join(folder, "src/extension.ts")],
  outdir: dist,
  bundle: true,
  minify: true,
  platform: "node",
  external: ["vscode"],
});
await createVSIX({
  cwd: folder,
  packagePath: join(folder, "mcp-analyzer.vsix"),
  target,
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
