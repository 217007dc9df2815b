// The preview: a panel with the server's live page in a frame.

import * as vscode from "vscode";

import { askToBuild } from "./consent";
import type { Server } from "./server";
import { PAGE_LANGUAGES, pageInView } from "./view";

export class Preview implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private page: vscode.Uri | undefined;
  private readonly subscriptions: vscode.Disposable[];

  constructor(private readonly server: Server) {
    this.subscriptions = [
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => void this.follow(textEditor)),
      vscode.window.onDidChangeActiveTextEditor((editor) => void this.follow(editor)),
      // The page's address ends with the process.
      server.onDidStart(() => {
        if (this.panel && this.page) {
          void this.show(this.page);
        }
      }),
    ];
  }

  async open(chosen?: vscode.Uri): Promise<void> {
    const page = chosen ?? (pageInView() ?? vscode.window.activeTextEditor?.document)?.uri;
    if (page?.scheme !== "file") {
      void vscode.window.showInformationMessage("doc-lsp: Open a saved page of a Sphinx project first.");
    } else if (await askToBuild()) {
      await this.show(page);
    }
  }

  close(): void {
    this.panel?.dispose();
  }

  dispose(): void {
    this.close();
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  private async show(page: vscode.Uri): Promise<void> {
    try {
      const answer = await this.server.execute<{ url: string } | null>("doc-lsp.preview", page.toString(), {
        open: false,
      });
      if (answer) {
        // Over a remote connection, this forwards the port.
        const external = await vscode.env.asExternalUri(vscode.Uri.parse(new URL("/", answer.url).href));
        const base = external.toString(true).replace(/\/?$/, "/");
        await this.server.notify("doc-lsp/previewProxy", { url: base });
        this.page = page;
        this.openPanel().webview.html = frame(new URL(`.${new URL(answer.url).pathname}`, base));
        await this.follow(
          vscode.window.visibleTextEditors.find(({ document }) => document.uri.path === page.path),
        );
      }
    } catch (error) {
      // A message makes a link of anything like [text](address), and this one can hold a file's name.
      const message = (error instanceof Error ? error.message : String(error)).replaceAll("](", "] (");
      void vscode.window.showErrorMessage(`doc-lsp: ${message}`);
    }
  }

  private openPanel(): vscode.WebviewPanel {
    if (this.panel) {
      this.panel.reveal(undefined, true);
      return this.panel;
    }
    const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    const options = { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [] };
    const panel = vscode.window.createWebviewPanel("doc-lsp.preview", "Sphinx Preview", place, options);
    panel.onDidDispose(() => (this.panel = undefined));
    return (this.panel = panel);
  }

  private async follow(editor: vscode.TextEditor | undefined): Promise<void> {
    const document = editor?.document;
    if (
      this.panel &&
      editor &&
      document?.uri.scheme === "file" &&
      PAGE_LANGUAGES.includes(document.languageId)
    ) {
      this.page = document.uri;
      await this.server.notify("doc-lsp/cursor", {
        uri: document.uri.toString(),
        line: editor.selection.active.line,
      });
    }
  }
}

function frame(address: URL): string {
  const escaped = (text: string) => text.replace(/[&"<]/g, (sign) => `&#${String(sign.charCodeAt(0))};`);
  return `<!doctype html>
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; frame-src ${escaped(address.origin)}">
<iframe src="${escaped(address.href)}" title="Sphinx Preview" allow="clipboard-write"
  style="position: fixed; inset: 0; width: 100%; height: 100%; border: 0; background: white"></iframe>`;
}
