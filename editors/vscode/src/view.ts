// What the user is looking at.

import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient/node";

export const PAGE_LANGUAGES = ["restructuredtext", "markdown"];

/** Not only the active editor: that can be our own log. */
export function pageInView(): vscode.TextDocument | undefined {
  const editors = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors];
  return editors.find((editor) => editor && PAGE_LANGUAGES.includes(editor.document.languageId))?.document;
}

export function activeFolder(): vscode.WorkspaceFolder | undefined {
  const uri = (pageInView() ?? vscode.window.activeTextEditor?.document)?.uri;
  return (uri && vscode.workspace.getWorkspaceFolder(uri)) ?? vscode.workspace.workspaceFolders?.[0];
}

/** A click in the preview must not put the source in the preview's place. */
export async function showDocument({
  uri,
  external,
  selection,
}: lsp.ShowDocumentParams): Promise<lsp.ShowDocumentResult> {
  const target = vscode.Uri.parse(uri);
  if (external) {
    return { success: await vscode.env.openExternal(target) };
  }
  const editors = vscode.window.visibleTextEditors;
  const editor = editors.find(({ document }) => document.uri.fsPath === target.fsPath) ?? editors[0];
  const line = selection?.start.line ?? 0;
  const viewColumn = editor?.viewColumn ?? vscode.ViewColumn.One;
  await vscode.window.showTextDocument(target, { viewColumn, selection: new vscode.Range(line, 0, line, 0) });
  return { success: true };
}
