// When the server is first needed. Markdown is everywhere, and most of it has nothing to do with Sphinx.

import { existsSync } from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";

const CONF_FOLDERS = [".", "docs", "doc", "docs/source", "doc/source"];

/** Calls `start` now if the window has Sphinx docs, and for each page that is opened later. */
export function onSphinxDocs(start: () => void): vscode.Disposable {
  const { textDocuments, workspaceFolders } = vscode.workspace;
  if (textDocuments.some(mayBePage) || workspaceFolders?.some(({ uri }) => hasConf(uri.fsPath))) {
    start();
  }
  return vscode.workspace.onDidOpenTextDocument((document) => {
    if (mayBePage(document)) {
      start();
    }
  });
}

function mayBePage({ languageId, isUntitled, uri }: vscode.TextDocument): boolean {
  const isSavedMarkdown = languageId === "markdown" && !isUntitled;
  return languageId === "restructuredtext" || (isSavedMarkdown && parents(uri.fsPath).some(hasConf));
}

function hasConf(folder: string): boolean {
  return CONF_FOLDERS.some((docs) => existsSync(path.join(folder, docs, "conf.py")));
}

function parents(file: string): string[] {
  const parent = path.dirname(file);
  return parent === file ? [] : [parent, ...parents(parent)];
}
