// Whether the user lets doc-lsp run Sphinx in this workspace. No file of the workspace has a say in it.

import * as vscode from "vscode";

const AGREED = "agreedToBuild";
const RUN = "Run Sphinx";

let state: vscode.Memento | undefined;

export function keepConsentIn(workspaceState: vscode.Memento): void {
  state = workspaceState;
}

export function isBuildAllowed(): boolean {
  const isSet = vscode.workspace.getConfiguration("doc-lsp").get("allow-build") === true;
  return vscode.workspace.isTrusted && (isSet || state?.get(AGREED) === true);
}

/** A yes is kept for the workspace. */
export async function askToBuild(): Promise<boolean> {
  if (!vscode.workspace.isTrusted) {
    const message = "doc-lsp: A preview runs the project's code, which Restricted Mode does not allow.";
    void vscode.window.showWarningMessage(message, "Manage Trust").then((choice) => {
      if (choice) {
        void vscode.commands.executeCommand("workbench.trust.manage");
      }
    });
  } else if (!isBuildAllowed()) {
    const detail =
      "This runs conf.py, its extensions and the code that they document. doc-lsp will go on using Sphinx " +
      "here, for previews and to settle what source leaves unchecked, until you choose 'Stop Running Sphinx'.";
    const question = "Run Sphinx in this workspace?";
    if ((await vscode.window.showWarningMessage(question, { modal: true, detail }, RUN)) === RUN) {
      await state?.update(AGREED, true);
    }
  }
  return isBuildAllowed();
}

export async function withdrawConsent(): Promise<void> {
  await state?.update(AGREED, undefined);
  if (isBuildAllowed()) {
    void vscode.window.showInformationMessage(
      "doc-lsp: Your setting doc-lsp.allow-build still allows Sphinx.",
    );
  }
}
