// code-server with the packaged extension, in headless Chromium.
//
// code-server runs without a password, so run this only in a network namespace of its own, as
// .ci/editors does. `code-server` must be on the PATH; CHROMIUM names the browser.

import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { chromium } from "playwright-core";

const HOST = "127.0.0.1:8080";
const QUIET = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "telemetry.telemetryLevel": "off",
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "chat.disableAIFeatures": true,
  "files.autoSave": "off",
  "editor.minimap.enabled": false,
  "typescript.validate.enable": false,
  "typescript.disableAutomaticTypeAcquisition": true,
  "window.autoDetectColorScheme": true,
  "git.enabled": false,
};

export class Workbench {
  /**
   * @param {import("playwright-core").Page} page
   * @param {string} data
   */
  constructor(page, data) {
    this.page = page;
    this.data = data;
  }

  /** @param {string} text What to type into Quick Open. @param {string} label The entry to choose. */
  async pick(text, label) {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(text);
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: label }).first().click();
  }

  /** @param {string} title */
  async command(title) {
    await this.pick(`>${title}`, title);
  }

  /** Soon after a hover, VS Code at times says "No code actions available" while its light bulb has some. */
  async openQuickFixes() {
    const menu = this.find(".action-widget", "Quick Fix");
    for (let triesLeft = 5; ; triesLeft--) {
      await this.page.keyboard.press("Control+.");
      try {
        await menu.waitFor({ timeout: 10_000 });
        return;
      } catch (error) {
        if (triesLeft === 0) throw error;
        await this.page.keyboard.press("Escape");
      }
    }
  }

  /** @param {string} selector @param {string | RegExp} text */
  find(selector, text) {
    return this.page.locator(selector, { hasText: text }).filter({ visible: true }).first();
  }

  /** @param {object} settings */
  setMachineSettings(settings) {
    writeFileSync(join(this.data, "Machine/settings.json"), JSON.stringify(settings));
  }
}

/**
 * @param {{ folder: string, file: string, settings: object }} start
 * @param {(workbench: Workbench) => Promise<void>} drive
 */
export async function withWorkbench({ folder, file, settings }, drive) {
  if (Object.values(networkInterfaces()).some((addresses) => addresses?.some(({ internal }) => !internal))) {
    throw new Error("Run this in a network namespace of its own: code-server would have no password.");
  }
  const home = mkdtempSync(join(tmpdir(), "code-server-"));
  const data = join(home, "data");
  for (const [scope, values] of Object.entries({ User: { ...QUIET, ...settings }, Machine: {} })) {
    mkdirSync(join(data, scope), { recursive: true });
    writeFileSync(join(data, scope, "settings.json"), JSON.stringify(values));
  }
  const env = { ...process.env, XDG_CONFIG_HOME: home, XDG_DATA_HOME: home, XDG_CACHE_HOME: home };
  const folders = ["--user-data-dir", data, "--extensions-dir", join(home, "extensions")];
  execFileSync(
    "code-server",
    [...folders, "--install-extension", resolve(import.meta.dirname, "../mcp-analyzer.vsix")],
    { env },
  );

  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--disable-gpu", "--disable-background-networking"],
  });
  const flags = ["--auth", "none", "--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"];
  const server = spawn("code-server", [...folders, "--bind-addr", HOST, ...flags], {
    env,
    detached: true,
    stdio: "ignore",
  });
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  page.setDefaultTimeout(90_000);
  try {
    for (let tries = 0; tries < 300 && !(await fetch(`http://${HOST}/healthz`).catch(() => false)); tries++) {
      await setTimeout(200);
    }
    const payload = JSON.stringify([["openFile", `vscode-remote://${HOST}${encodeURI(join(folder, file))}`]]);
    await page.goto(`http://${HOST}/?${new URLSearchParams({ folder, payload }).toString()}`);
    await drive(new Workbench(page, data));
  } catch (error) {
    await page.screenshot({ path: join(home, "failure.png") });
    console.error(`A screenshot and the logs are in ${home}`);
    throw error;
  } finally {
    await browser.close();
    if (server.pid) {
      process.kill(-server.pid, "SIGKILL");
    }
  }
  rmSync(home, { recursive: true, force: true, maxRetries: 3 });
}
