/** The predicted reply to tools/list, as a read-only document that follows the source. */

import * as vscode from "vscode";
import type { Connection } from "./connection";
import * as protocol from "./protocol";

export const SCHEME = "mcp-analyzer";

export class Preview implements vscode.TextDocumentContentProvider {
  private readonly change = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.change.event;

  constructor(private readonly connection: Connection) {}

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const selection = JSON.parse(uri.query) as protocol.Selection;
    return (await this.connection.running?.sendRequest(protocol.toolList, selection)) ?? '{ "tools": [] }\n';
  }

  refresh(): void {
    for (const { uri } of vscode.workspace.textDocuments.filter((document) => document.uri.scheme === SCHEME)) {
      this.change.fire(uri);
    }
  }
}

export async function showPreview(selection: protocol.Selection): Promise<void> {
  const name = selection.tools?.length === 1 ? selection.tools.join() : "tools-list";
  const path = `/${name.replaceAll("/", "-")}.json`;
  const uri = vscode.Uri.from({ scheme: SCHEME, path, query: JSON.stringify(selection) });
  await vscode.window.showTextDocument(uri, {
    viewColumn: vscode.ViewColumn.Beside,
    preserveFocus: true,
    preview: true,
  });
}
