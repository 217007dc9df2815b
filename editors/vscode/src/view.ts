// What the user is looking at.

import * as vscode from "vscode";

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
