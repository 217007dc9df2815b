// The Python extension, which may be absent, disabled, or installed later.

import { PVSC_EXTENSION_ID, PythonExtension } from "@vscode/python-extension";
import * as vscode from "vscode";

export function hasPythonExtension(): boolean {
  return vscode.extensions.getExtension(PVSC_EXTENSION_ID) !== undefined;
}

// In Restricted Mode its choice is not followed, since the workspace's settings may have made it.
async function environments(): Promise<PythonExtension["environments"] | undefined> {
  const api = vscode.workspace.isTrusted ? await PythonExtension.api().catch(() => undefined) : undefined;
  return api?.environments;
}

export async function activeInterpreter(scope: vscode.Uri | undefined): Promise<string | undefined> {
  const active = (await environments())?.getActiveEnvironmentPath(scope).path;
  // "python" is what it answers while nothing is chosen.
  return active === "python" ? undefined : active;
}

export function onInterpreterChange(listener: () => void): vscode.Disposable {
  let subscription: vscode.Disposable | undefined;
  const subscribe = async () => {
    const found = await environments();
    if (found && !subscription) {
      subscription = found.onDidChangeActiveEnvironmentPath(listener);
      listener();
    }
  };
  void subscribe();
  return vscode.Disposable.from(
    vscode.extensions.onDidChange(subscribe),
    vscode.workspace.onDidGrantWorkspaceTrust(subscribe),
    new vscode.Disposable(() => void subscription?.dispose()),
  );
}
