// VS Code's settings as the server's.

import * as os from "node:os";
import * as vscode from "vscode";

import { isBuildAllowed } from "./consent";
import { activeInterpreter } from "./pythonExtension";

export const SECTION = "doc-lsp";

const KEYS = [
  "python",
  "source-roots",
  "source-dir",
  "conf-dir",
  "nitpicky",
  "no-targets",
  "exclude",
  "ignore",
  "enable",
  "severity",
  "baseline",
  "ignore-names",
  "coverage-ignore",
  "inventories",
  "javadoc",
  "javadoc-roles",
];

export function expandHome(file: string): string {
  return file.replace(/^~(?=[/\\])/, () => os.homedir());
}

/** Only what the user has set: a default sent along would beat the project's own settings file. */
export async function serverSettings(scope: vscode.Uri | undefined): Promise<Record<string, unknown>> {
  const configuration = vscode.workspace.getConfiguration(SECTION, scope);
  const settings: Record<string, unknown> = {};
  for (const key of KEYS) {
    const values = configuration.inspect(key);
    const value = values?.workspaceFolderValue ?? values?.workspaceValue ?? values?.globalValue;
    settings[key] = withoutFolderVariable(value);
  }
  settings.python ||= await activeInterpreter(scope);
  settings["allow-import"] = vscode.workspace.isTrusted && configuration.get("allow-import") === true;
  settings["allow-build"] = isBuildAllowed();
  return settings;
}

// The server takes a relative path from the workspace folder anyway.
function withoutFolderVariable(value: unknown): unknown {
  if (typeof value === "string") {
    return value.replace(/^\$\{workspaceFolder\}/, ".");
  }
  if (Array.isArray(value)) {
    return value.map(withoutFolderVariable);
  }
  if (typeof value === "object" && value !== null) {
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withoutFolderVariable(item)]));
  }
  return value;
}
