// Finding something that can run `doc-lsp`, without running anything that the workspace brought.

import { execFile } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";

import { activeInterpreter } from "./pythonExtension";
import { expandHome, SECTION } from "./settings";

/** A program, and the arguments that come before those of `doc-lsp`. */
export interface Launcher {
  command: string;
  args: string[];
}

export interface Output {
  failed: boolean;
  stdout: string;
  stderr: string;
}

const PYTHON_NAMES = [
  "python3",
  "python",
  "py",
  "python3.15",
  "python3.14",
  "python3.13",
  "python3.12",
  "python3.11",
];
// Neither the working directory nor the packages and `.pth` files of that Python take part.
const ISOLATED = ["-I", "-S"];
const ASK_VERSION = "import json, sys; print(json.dumps([sys.executable] + list(sys.version_info[:2])))";
const PROBE_MILLISECONDS = 30_000;

export function run(command: string, args: string[], cwd: string, timeout = 0): Promise<Output> {
  return new Promise((resolve) => {
    execFile(command, args, { cwd, timeout, windowsHide: true }, (error, stdout, stderr) => {
      // A code that is no number is the system's reason for not starting the program.
      const reason = typeof error?.code === "string" ? error.message : "";
      resolve({ failed: error !== null, stdout, stderr: stderr || reason });
    });
  });
}

export function lastLine(text: string): string {
  return text.trim().split("\n").pop()?.trim() ?? "";
}

/** Throws an error that says what is wrong and what to do. `home` is the extension's folder. */
export async function findLauncher(home: string): Promise<Launcher> {
  const settings = vscode.workspace.getConfiguration(SECTION);
  const installed = settings.get<string>("server.command", "");
  if (installed) {
    const command = locate(installed)[0];
    if (command === undefined) {
      const remedy = "Correct the setting doc-lsp.server.command, or clear it to use the bundled server.";
      throw new Error(`'${installed}' was not found. ${remedy}`);
    }
    return { command, args: [] };
  }
  const python = await findPython(settings.get("server.python", ""), home);
  return { command: python, args: [...ISOLATED, "-X", "utf8", path.join(home, "dist", "launch.py")] };
}

async function findPython(chosen: string, home: string): Promise<string> {
  let problem = chosen ? `'${chosen}' was not found` : "none was found on PATH";
  for await (const candidate of chosen ? locate(chosen) : candidates()) {
    // From `home`, no file of the workspace can tell a launcher such as pyenv's what to start.
    const output = await run(candidate, [...ISOLATED, "-c", ASK_VERSION], home, PROBE_MILLISECONDS);
    const answer = /^\[(".+"), (\d+), (\d+)\]$/.exec(lastLine(output.stdout));
    if (answer === null) {
      problem = `'${candidate}' does not run as Python`;
      continue;
    }
    const [, executable = "", major = "", minor = ""] = answer;
    if (major === "3" && Number(minor) >= 11) {
      return JSON.parse(executable) as string;
    }
    problem = `'${candidate}' is Python ${major}.${minor}`;
  }
  const remedy = chosen ? "Correct or clear" : "Install one, or name one in";
  throw new Error(
    `It needs Python 3.11 or newer, and ${problem}. ${remedy} the setting doc-lsp.server.python.`,
  );
}

async function* candidates(): AsyncGenerator<string> {
  const onPath = PYTHON_NAMES.flatMap(locate);
  yield* onPath.filter((file) => !isInWorkspace(file));
  if (vscode.workspace.isTrusted) {
    const active = await activeInterpreter(vscode.workspace.workspaceFolders?.[0]?.uri);
    yield* active ? [active, ...onPath.filter(isInWorkspace)] : onPath.filter(isInWorkspace);
  }
}

/** Where a full path or a bare command leads. Relative entries of PATH would lead into the workspace. */
function locate(name: string): string[] {
  const file = expandHome(name);
  const folders = (process.env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  const onPath = folders.map((folder) => path.join(folder, file));
  const allowed = onPath.filter((place) => vscode.workspace.isTrusted || !isInWorkspace(place));
  const suffixes = process.platform === "win32" ? [".exe", ""] : [""];
  const places = (path.isAbsolute(file) ? [file] : allowed).flatMap((place) =>
    suffixes.map((end) => place + end),
  );
  return places.filter(exists);
}

// `stat` fails on the aliases by which Windows starts a Python from its store.
function exists(file: string): boolean {
  try {
    return !fs.lstatSync(file).isDirectory();
  } catch {
    return false;
  }
}

function isInWorkspace(file: string): boolean {
  const real = (name: string) => (fs.existsSync(name) ? fs.realpathSync(name) : name);
  return (vscode.workspace.workspaceFolders ?? []).some((folder) => {
    const way = path.relative(real(folder.uri.fsPath), real(path.dirname(file)));
    return way.split(path.sep)[0] !== ".." && !path.isAbsolute(way);
  });
}
