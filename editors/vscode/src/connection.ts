/** Starts the language server, and says what to do when it is missing or crashes. */

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { promisify } from "node:util";
import * as vscode from "vscode";
import {
  CloseAction,
  ErrorAction,
  LanguageClient,
  type LanguageClientOptions,
  RevealOutputChannelOn,
} from "vscode-languageclient/node";
import * as protocol from "./protocol";

export const PATH_SETTING = "mcp-analyzer.path";
const LANGUAGES = ["python", "typescript", "typescriptreact", "javascript", "javascriptreact", "rust"];
const MAX_CRASHES = 3;
const CRASH_WINDOW_MS = 180_000;

export class Connection {
  private readonly change = new vscode.EventEmitter<void>();
  /** Some server's tools or findings may have changed. */
  readonly onDidChange = this.change.event;
  readonly log = vscode.window.createOutputChannel("MCP Analyzer", { log: true });
  private client: LanguageClient | undefined;
  private lastRestart = Promise.resolve();

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly showDefinition: (selection: protocol.Selection) => Promise<void>,
  ) {}

  get running(): LanguageClient | undefined {
    return this.client?.isRunning() ? this.client : undefined;
  }

  /** Also starts it for the first time. Restarts take turns. */
  restart(): Promise<void> {
    this.lastRestart = this.lastRestart.then(async () => {
      await this.stop();
      await this.start();
    });
    return this.lastRestart;
  }

  async stop(): Promise<void> {
    const client = this.running;
    this.client = undefined;
    await client?.dispose().catch((error: unknown) => {
      this.log.warn(`The server did not stop in time: ${String(error)}`);
    });
    this.change.fire();
  }

  private program(): string {
    const named = vscode.workspace.getConfiguration().get(PATH_SETTING, "").trim();
    const bundled = process.platform === "win32" ? "dist/mcp-analyzer.exe" : "dist/mcp-analyzer";
    return named ? named.replace(/^~(?=[/\\])/, homedir) : this.context.asAbsolutePath(bundled);
  }

  private async start(): Promise<void> {
    const command = this.program();
    try {
      // The client's own report of a missing program is three messages that name no remedy.
      const { stdout } = await promisify(execFile)(command, ["--version"], { timeout: 30_000 });
      this.log.info(`Starting ${stdout.trim()} at ${command}`);
      this.client = new LanguageClient("mcp-analyzer", "MCP Analyzer", { command, args: ["server"] }, this.options());
      this.client.onNotification(protocol.changed, () => {
        this.change.fire();
      });
      await this.client.start();
    } catch (error) {
      this.log.error(String(error));
      void this.fail(
        `Cannot run ${command}. Set "${PATH_SETTING}" to an mcp-analyzer program for this machine, or clear it to use the extension's own.`,
      );
    }
  }

  private options(): LanguageClientOptions {
    let crashes: number[] = [];
    return {
      documentSelector: LANGUAGES.flatMap((language) => ["file", "untitled"].map((scheme) => ({ language, scheme }))),
      // Pulling would ask about the whole workspace every two seconds, even where there are no tools.
      initializationOptions: { pullDiagnostics: false, notifyChanges: true },
      outputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      middleware: {
        executeCommand: (command, parameters, next): unknown =>
          command === protocol.SHOW_DEFINITION
            ? this.showDefinition(parameters[0] as protocol.Selection)
            : next(command, parameters),
      },
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => {
          crashes = [...crashes.filter((time) => Date.now() - time < CRASH_WINDOW_MS), Date.now()];
          if (crashes.length < MAX_CRASHES) {
            return { action: CloseAction.Restart, handled: true };
          }
          this.change.fire();
          void this.fail(
            `mcp-analyzer crashed ${MAX_CRASHES} times and is now off. The log may name the cause; if it is one file, exclude that in mcp-analyzer.toml and restart.`,
          );
          return { action: CloseAction.DoNotRestart, handled: true };
        },
      },
    };
  }

  private async fail(message: string): Promise<void> {
    const choices = [
      { title: "Show Log", command: "mcp-analyzer.showLog" },
      { title: "Open Settings", command: "workbench.action.openSettings" },
      { title: "Restart", command: "mcp-analyzer.restart" },
    ];
    const choice = await vscode.window.showErrorMessage(message, ...choices);
    if (choice) {
      await vscode.commands.executeCommand(choice.command, PATH_SETTING);
    }
  }
}
