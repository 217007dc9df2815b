// The status bar item.

import * as path from "node:path";
import * as vscode from "vscode";

import { pageInView } from "./view";

export interface Environment {
  prefix: string;
  version: string;
  reason: string;
  /** The project's other environments. An older server does not send them. */
  others?: string[];
  /** How many names and links of the page in view could not be checked. */
  unchecked: number;
  causes: string[];
  needsFetch: boolean;
}

export const MENU_COMMAND = "doc-lsp.showMenu";
const MAX_CAUSES = 10;

export class Status implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right, 90);
  private state: { failure?: string; progress?: string; environment?: Environment } = {};

  constructor(private readonly onNeedsFetch: () => void) {
    this.item.name = "doc-lsp";
    this.item.command = MENU_COMMAND;
    this.update({});
  }

  get environment(): Environment | undefined {
    return this.state.environment;
  }

  update(change: typeof this.state): void {
    this.state = { ...this.state, ...change };
    const { failure, progress, environment } = this.state;
    const item = this.item;
    item.backgroundColor = failure ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    item.tooltip =
      environment &&
      [
        `Python ${environment.version} in ${environment.prefix}\n(${environment.reason})`,
        ...environment.causes.slice(0, MAX_CAUSES),
      ].join("\n\n");
    if (failure) {
      item.text = "$(error) doc-lsp";
      item.tooltip = failure;
    } else if (progress) {
      item.text = `$(sync~spin) doc-lsp: ${progress}`;
    } else if (environment) {
      const icon = environment.causes.length > 0 ? "question" : "book";
      const unchecked = environment.unchecked > 0 ? `, ${String(environment.unchecked)} not checked` : "";
      item.text = `$(${icon}) doc-lsp: ${path.basename(environment.prefix)} (${environment.version})${unchecked}`;
    } else {
      item.text = "$(book) doc-lsp";
    }
    // The server names no environment for Markdown that Sphinx does not read.
    const page = pageInView();
    if (failure ?? progress ?? (page?.languageId === "markdown" ? environment : page)) {
      item.show();
    } else {
      item.hide();
    }
    if (change.environment?.needsFetch) {
      this.onNeedsFetch();
    }
  }

  dispose(): void {
    this.item.dispose();
  }
}
