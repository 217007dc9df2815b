// `doc-lsp doctor` and `doc-lsp fetch`, run with the settings that the server has.

import * as path from "node:path";
import * as vscode from "vscode";

import { findLauncher, run } from "./launcher";
import { serverSettings } from "./settings";
import { activeFolder, pageInView } from "./view";

export const FETCH_COMMAND = "doc-lsp.fetch";
const OFFERED = "offeredFetch";

/** Once in each workspace. Nothing is downloaded unless the user agrees. */
export async function offerFetch(state: vscode.Memento): Promise<void> {
  if (state.get(OFFERED)) {
    return;
  }
  void state.update(OFFERED, true);
  const message = "doc-lsp: Some links are not checked. Download the inventories that conf.py names?";
  if (await vscode.window.showInformationMessage(message, "Download")) {
    await vscode.commands.executeCommand(FETCH_COMMAND);
  }
}

/** About the project of the page in view, or else about the whole folder. */
export async function report(
  name: "doctor" | "fetch",
  home: string,
  channel: vscode.OutputChannel,
): Promise<void> {
  const folder = activeFolder()?.uri;
  const page = pageInView()?.uri;
  const subject = (page?.scheme === "file" ? page : folder)?.fsPath;
  if (subject === undefined) {
    void vscode.window.showInformationMessage("doc-lsp: Open a page or a folder first.");
    return;
  }
  const { command, args } = await findLauncher(home);
  const settings = JSON.stringify(await serverSettings(folder));
  const flags = ["--editor-settings", settings, "--editor-folder", folder?.fsPath ?? path.dirname(subject)];
  const output = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: `doc-lsp ${name}` },
    // Started in the workspace, a shim could hand over to a Python that the repository chooses.
    () => run(command, [...args, name, ...flags, subject], home),
  );
  channel.replace(output.stdout + output.stderr);
  channel.show(true);
}
