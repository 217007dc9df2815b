// The command that chooses the environment in which the library is looked up.

import * as path from "node:path";
import * as vscode from "vscode";

import { hasPythonExtension } from "./pythonExtension";
import { SECTION } from "./settings";
import type { Environment } from "./status";
import { PAGE_LANGUAGES } from "./view";

export const SELECT_INTERPRETER = "doc-lsp.selectInterpreter";

const MAX_ENVIRONMENTS = 20;
const TITLE = "The Python environment that holds the documented library";

export function offerAsQuickFix(): vscode.Disposable {
  const kind = vscode.CodeActionKind.QuickFix;
  const provider: vscode.CodeActionProvider = {
    provideCodeActions(_document, _range, context) {
      const diagnostics = context.diagnostics.filter(
        ({ source, code }) => source === "doc-lsp" && code === "package-not-found",
      );
      const action = new vscode.CodeAction("Select Interpreter…", kind);
      action.command = { title: action.title, command: SELECT_INTERPRETER };
      action.diagnostics = diagnostics;
      return diagnostics.length ? [action] : [];
    },
  };
  return vscode.languages.registerCodeActionsProvider([...PAGE_LANGUAGES, "python"], provider, {
    providedCodeActionKinds: [kind],
  });
}

export async function selectInterpreter(
  folder: vscode.WorkspaceFolder | undefined,
  inUse: Environment | undefined,
): Promise<void> {
  // In Restricted Mode the workspace's own setting would have no effect.
  const own = vscode.workspace.isTrusted ? folder : undefined;
  const target = own ? vscode.ConfigurationTarget.WorkspaceFolder : vscode.ConfigurationTarget.Global;
  const configuration = vscode.workspace.getConfiguration(SECTION, folder);
  const follows = vscode.workspace.isTrusted && hasPythonExtension();
  const current = configuration.get<string>("python") ?? "";

  const item = (label: string, value = label) => ({ label, description: value === current ? "current" : "" });
  const automatic = item(follows ? "Follow the Python extension" : "Find it automatically", "");
  const typed = { label: "Enter a path…" };
  const browsed = { label: "Browse…" };
  const places = [...(folder ? await environmentsIn(folder) : []), ...(inUse?.others ?? [])];
  const found = places.map((place) => asSetting(place, own));
  const values = [...new Set([current, ...found])].filter(Boolean).map((value) => item(value));
  const placeHolder = inUse && `In use: Python ${inUse.version} in ${inUse.prefix}`;
  const choice = await vscode.window.showQuickPick([automatic, ...values, typed, browsed], {
    title: TITLE,
    placeHolder,
  });

  if (choice === automatic) {
    // An empty value overrides a user setting, where no value would let it through.
    const cleared = own && configuration.inspect("python")?.globalValue ? "" : undefined;
    await configuration.update("python", cleared, target);
    if (follows) {
      await vscode.commands.executeCommand("python.setInterpreter");
    }
    return;
  }
  let python = choice?.label;
  if (choice === typed) {
    const prompt = "An interpreter, or the folder of a virtual environment";
    python = await vscode.window.showInputBox({ title: TITLE, prompt, value: current });
  } else if (choice === browsed) {
    const place = await browse(folder);
    python = place && asSetting(place, own);
  }
  if (python) {
    await configuration.update("python", python, target);
  }
}

/** For a folder: a dialog may follow the link that an environment's `python` is, and so leave the environment. */
async function browse(folder: vscode.WorkspaceFolder | undefined): Promise<string | undefined> {
  const chosen = await vscode.window.showOpenDialog({
    title: "The folder of a virtual or conda environment",
    openLabel: "Select",
    defaultUri: folder?.uri,
    canSelectFiles: false,
    canSelectFolders: true,
  });
  return chosen?.[0]?.fsPath;
}

/** Relative inside the folder whose settings will hold it, since those may be shared. */
function asSetting(place: string, folder: vscode.WorkspaceFolder | undefined): string {
  const relative = folder ? path.relative(folder.uri.fsPath, place) : place;
  const parts = relative.split(path.sep);
  return path.isAbsolute(relative) || parts[0] === ".." ? place : `./${parts.join("/")}`;
}

async function environmentsIn(folder: vscode.WorkspaceFolder): Promise<string[]> {
  const markers = new vscode.RelativePattern(folder, "{*,*/*}/pyvenv.cfg");
  const files = await vscode.workspace.findFiles(markers, null, MAX_ENVIRONMENTS);
  return files.map((file) => path.dirname(file.fsPath)).sort();
}
