// The command that chooses the environment in which the library is looked up.

import * as path from "node:path";
import * as vscode from "vscode";

import { hasPythonExtension } from "./pythonExtension";
import { SECTION } from "./settings";

const MAX_ENVIRONMENTS = 20;

export async function selectInterpreter(folder: vscode.WorkspaceFolder | undefined): Promise<void> {
  // In Restricted Mode the workspace's own setting would have no effect.
  const own = vscode.workspace.isTrusted ? folder : undefined;
  const target = own ? vscode.ConfigurationTarget.WorkspaceFolder : vscode.ConfigurationTarget.Global;
  const configuration = vscode.workspace.getConfiguration(SECTION, folder);
  const follows = vscode.workspace.isTrusted && hasPythonExtension();

  const automatic = { label: follows ? "Follow the Python extension" : "Find it automatically" };
  const typed = { label: "Enter a path…" };
  const found = (folder ? await environmentsIn(folder) : []).map((place) => ({
    label: own ? `./${path.relative(own.uri.fsPath, place).replaceAll(path.sep, "/")}` : place,
  }));
  const title = "The Python environment that holds the documented library";
  const choice = await vscode.window.showQuickPick([automatic, ...found, typed], { title });

  if (choice === automatic) {
    // An empty value overrides a user setting, where no value would let it through.
    const cleared = own && configuration.inspect("python")?.globalValue ? "" : undefined;
    await configuration.update("python", cleared, target);
    if (follows) {
      await vscode.commands.executeCommand("python.setInterpreter");
    }
    return;
  }
  const prompt = "An interpreter, or the folder of a virtual environment";
  const python = choice === typed ? await vscode.window.showInputBox({ title, prompt }) : choice?.label;
  if (python) {
    await configuration.update("python", python, target);
  }
}

async function environmentsIn(folder: vscode.WorkspaceFolder): Promise<string[]> {
  const markers = new vscode.RelativePattern(folder, "{*,*/*}/pyvenv.cfg");
  const files = await vscode.workspace.findFiles(markers, null, MAX_ENVIRONMENTS);
  return files.map((file) => path.dirname(file.fsPath)).sort();
}
