import * as vscode from "vscode";
import { CodeActionRequest } from "vscode-languageclient/node";
import { Connection, PATH_SETTING } from "./connection";
import { Preview, SCHEME, showPreview } from "./preview";
import * as protocol from "./protocol";
import { Status } from "./status";
import { ToolsView } from "./tools-view";

/** The overview covers the whole workspace, so it is fetched at most this often. */
const OVERVIEW_INTERVAL_MS = 300;

let active: Connection | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const connection = (active = new Connection(context, showPreview));
  const [preview, view, status] = [new Preview(connection), new ToolsView(), new Status()];
  let servers: protocol.Server[] = [];
  let timer: NodeJS.Timeout | undefined;

  async function refresh(): Promise<void> {
    timer = undefined;
    preview.refresh();
    servers = (await connection.running?.sendRequest(protocol.servers, {}).catch(() => servers)) ?? [];
    view.show(servers);
    status.show(servers);
    await vscode.commands.executeCommand("setContext", "mcp-analyzer.hasServers", servers.length > 0);
  }

  const commands: Record<string, () => unknown> = {
    fixAll: () => fix(connection, "source.fixAll.mcp-analyzer", "No safe fixes for this file."),
    fixAllUnsafe: () => fix(connection, "source.fixUnsafe.mcp-analyzer", "No fixes for this file."),
    preview: () => previewActiveFile(connection),
    restart: () => connection.restart(),
    showLog: () => {
      connection.log.show();
    },
  };
  context.subscriptions.push(
    connection.log,
    status.item,
    connection.onDidChange(() => (timer ??= setTimeout(() => void refresh(), OVERVIEW_INTERVAL_MS))),
    vscode.window.registerTreeDataProvider("mcp-analyzer.tools", view),
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, preview),
    vscode.window.onDidChangeActiveTextEditor(() => {
      status.show(servers);
    }),
    vscode.workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration(PATH_SETTING) && connection.restart(),
    ),
    ...Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(`mcp-analyzer.${name}`, run)),
  );
  await connection.restart();
}

export async function deactivate(): Promise<void> {
  await active?.stop();
}

async function previewActiveFile(connection: Connection): Promise<void> {
  const uri = vscode.window.activeTextEditor?.document.uri.toString();
  if (uri && (await connection.running?.sendRequest(protocol.toolList, { uri }))) {
    await showPreview({ uri });
  } else {
    void vscode.window.showInformationMessage("Open a file of an MCP server to preview its tools.");
  }
}

async function fix(connection: Connection, kind: string, nothingToDo: string): Promise<void> {
  const [client, document] = [connection.running, vscode.window.activeTextEditor?.document];
  if (!client || !document) {
    void vscode.window.showInformationMessage(client ? "Open the file to fix." : "mcp-analyzer is not running.");
    return;
  }
  const [version, start] = [document.version, { line: 0, character: 0 }];
  const actions = await client.sendRequest(CodeActionRequest.type, {
    textDocument: client.code2ProtocolConverter.asTextDocumentIdentifier(document),
    range: { start, end: start },
    context: { diagnostics: [], only: [kind] },
  });
  const action = actions?.[0];
  const edit =
    action && "edit" in action ? await client.protocol2CodeConverter.asWorkspaceEdit(action.edit) : undefined;
  if (!edit) {
    void vscode.window.showInformationMessage(nothingToDo);
  } else if (document.version !== version || !(await vscode.workspace.applyEdit(edit))) {
    void vscode.window.showWarningMessage("The file changed meanwhile, so nothing was fixed. Try again.");
  }
}
