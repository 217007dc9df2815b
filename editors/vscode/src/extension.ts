// What VS Code calls: activation, commands and events.

import * as vscode from "vscode";

import { keepConsentIn, withdrawConsent } from "./consent";
import { offerAsQuickFix, SELECT_INTERPRETER, selectInterpreter } from "./interpreter";
import { Preview } from "./preview";
import { onInterpreterChange } from "./pythonExtension";
import { FETCH_COMMAND, offerFetch, report } from "./reports";
import { Server } from "./server";
import { SECTION } from "./settings";
import { onSphinxDocs } from "./start";
import { MENU_COMMAND, Status } from "./status";
import { activeFolder } from "./view";

interface Manifest {
  contributes: { commands: { command: string; title: string }[] };
}

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const home = context.extensionPath;
  const log = vscode.window.createOutputChannel("doc-lsp", { log: true });
  const reports = vscode.window.createOutputChannel("doc-lsp reports");
  const status = new Status(() => void offerFetch(context.workspaceState));
  const server = (running = new Server(home, log, status));
  const preview = new Preview(server);
  keepConsentIn(context.workspaceState);

  const commands = {
    "doc-lsp.check": async () => {
      await server.execute("doc-lsp.checkWorkspace");
      await vscode.commands.executeCommand("workbench.panel.markers.view.focus");
    },
    "doc-lsp.openPreview": (page?: vscode.Uri) => preview.open(page),
    "doc-lsp.stopSphinx": async () => {
      preview.close();
      await withdrawConsent();
      await server.settingsChanged();
    },
    [SELECT_INTERPRETER]: () => selectInterpreter(activeFolder(), status.environment),
    "doc-lsp.doctor": () => report("doctor", home, reports),
    [FETCH_COMMAND]: () => report("fetch", home, reports),
    "doc-lsp.showLog": () => {
      log.show();
    },
    "doc-lsp.restart": () => server.restart(),
    [MENU_COMMAND]: () => showMenu(context.extension.packageJSON as Manifest),
  };
  log.info("The server starts with the first page of a Sphinx project.");
  context.subscriptions.push(
    log,
    reports,
    status,
    preview,
    ...Object.entries(commands).map(([name, action]) => vscode.commands.registerCommand(name, action)),
    offerAsQuickFix(),
    onInterpreterChange(() => void server.settingsChanged()),
    vscode.window.onDidChangeActiveTextEditor(() => server.showEnvironment()),
    vscode.window.onDidChangeVisibleTextEditors(() => server.showEnvironment()),
    // Trust widens the choice of a Python for the server, too.
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restartIfStarted()),
    vscode.workspace.onDidChangeConfiguration(async (event) => {
      if (event.affectsConfiguration(`${SECTION}.server`)) {
        await server.restartIfStarted();
      } else if (event.affectsConfiguration(SECTION)) {
        await server.settingsChanged();
      }
    }),
    onSphinxDocs(() => {
      server.startOnce();
      void vscode.commands.executeCommand("setContext", "doc-lsp.hasSphinxDocs", true);
    }),
  );
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

async function showMenu(manifest: Manifest): Promise<void> {
  const items = manifest.contributes.commands.map(({ command, title }) => ({ command, label: title }));
  const choice = await vscode.window.showQuickPick(items, { title: "doc-lsp" });
  if (choice) {
    await vscode.commands.executeCommand(choice.command);
  }
}
