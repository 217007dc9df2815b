// Finding something that can run `doc-lsp`. Only two kinds of program are ever started: one that the user
// has named or agreed to, and a Python on PATH outside the workspace.

import { execFile } from "node:child_process";
import * as fs from "node:fs";
import * as os from "node:os";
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

interface Limits {
  timeout?: number;
  env?: NodeJS.ProcessEnv;
}

interface Probe {
  candidate: string;
  executable: string;
  /** The minor version of a Python 3, and otherwise 0. */
  minor: number;
  verdict: string;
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
const ROOT_MARKERS = [".git", "pyproject.toml", "setup.py", "setup.cfg", "doc-lsp.toml"];

export function run(command: string, args: string[], cwd: string, options: Limits = {}): Promise<Output> {
  return new Promise((resolve) => {
    execFile(command, args, { ...options, cwd, windowsHide: true }, (error, stdout, stderr) => {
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
  const onPath = PYTHON_NAMES.flatMap(locate).filter(isOutsideWorkspace);
  const ask = (candidates: string[]) => Promise.all(candidates.map((candidate) => probe(candidate, home)));
  const answers = await ask(chosen ? locate(chosen).slice(0, 1) : [...new Set(onPath)]);
  if (!chosen && !answers.some(isSuitable)) {
    const agreed = await ask(await agreedTo(onPath));
    const settings = vscode.workspace.getConfiguration(SECTION);
    for (const { candidate } of agreed.filter(isSuitable)) {
      await settings.update("server.python", candidate, vscode.ConfigurationTarget.Global);
    }
    answers.push(...agreed);
  }
  // The newest knows the most of the standard library. Among equals, the order of PATH holds.
  const [newest] = answers.filter(isSuitable).sort((a, b) => b.minor - a.minor);
  if (newest) {
    return newest.executable;
  }
  const problem =
    answers.at(-1)?.verdict ?? (chosen ? `'${chosen}' was not found` : "none was found on PATH");
  const remedy = chosen ? "Correct or clear" : "Install one, or name one in";
  throw new Error(
    `It needs Python 3.11 or newer, and ${problem}. ${remedy} the setting doc-lsp.server.python.`,
  );
}

async function probe(candidate: string, home: string): Promise<Probe> {
  // A launcher such as pyenv's takes orders from its working directory, and programs from PATH.
  const env = { ...process.env, PATH: pathFolders().filter(isOutsideWorkspace).join(path.delimiter) };
  const output = await run(candidate, [...ISOLATED, "-c", ASK_VERSION], home, {
    env,
    timeout: PROBE_MILLISECONDS,
  });
  const answer = /^\[(".+"), (\d+), (\d+)\]$/.exec(lastLine(output.stdout));
  if (answer === null) {
    return { candidate, executable: "", minor: 0, verdict: `'${candidate}' does not run as Python` };
  }
  const [, executable = "", major = "", minor = ""] = answer;
  return {
    candidate,
    executable: JSON.parse(executable) as string,
    minor: major === "3" ? Number(minor) : 0,
    verdict: `'${candidate}' is Python ${major}.${minor}`,
  };
}

function isSuitable({ minor }: Probe): boolean {
  return minor >= 11;
}

/** A Python that the workspace may have brought or chosen, if the user agrees to it. */
async function agreedTo(onPath: string[]): Promise<string[]> {
  const active = await activeInterpreter(vscode.workspace.workspaceFolders?.[0]?.uri);
  const others = [active ?? [], PYTHON_NAMES].flat().flatMap(locate);
  const offer = others.find((file) => !onPath.includes(file));
  if (offer === undefined) {
    return [];
  }
  const question = `Run doc-lsp with '${offer}'?`;
  const detail =
    "No other Python 3.11 or newer was found. The workspace may have brought or chosen this one. " +
    "It will be kept in your setting doc-lsp.server.python.";
  return (await vscode.window.showWarningMessage(question, { modal: true, detail }, "Run")) ? [offer] : [];
}

/** Relative entries of PATH would lead into the workspace. */
function pathFolders(): string[] {
  return (process.env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
}

/** Where a full path or a bare command leads. */
function locate(name: string): string[] {
  const file = expandHome(name);
  const suffixes = process.platform === "win32" ? [".exe", ""] : [""];
  const existing = (place: string) => suffixes.map((end) => place + end).filter(exists);
  if (path.isAbsolute(file)) {
    return existing(file);
  }
  const onPath = pathFolders().flatMap((folder) => existing(path.join(folder, file)));
  return vscode.workspace.isTrusted ? onPath : onPath.filter(isOutsideWorkspace);
}

// `stat` fails on the aliases by which Windows starts a Python from its store.
function exists(file: string): boolean {
  try {
    return !fs.lstatSync(file).isDirectory();
  } catch {
    return false;
  }
}

/** A link counts as inside both if it lies there and if it leads there. */
function isOutsideWorkspace(file: string): boolean {
  const places = [file, real(path.dirname(file)), real(file)];
  const tops = workspaceTops().flatMap((top) => [top, real(top)]);
  return !tops.some((top) => places.some((place) => contains(top, place)));
}

/** The open folders, and every project around them, or around the files of a window that has no folder. */
function workspaceTops(): string[] {
  const folders = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
  const files = vscode.workspace.textDocuments.filter(({ uri }) => uri.scheme === "file");
  const opened = folders.length > 0 ? folders : files.map(({ uri }) => uri.fsPath);
  const isMarked = (folder: string) => ROOT_MARKERS.some((name) => fs.existsSync(path.join(folder, name)));
  return [...folders, ...opened.flatMap(foldersAbove).filter(isMarked)];
}

// A home folder can be a repository too, of the user's own files.
function foldersAbove(file: string): string[] {
  const folder = path.dirname(file);
  return folder === file || contains(folder, os.homedir()) ? [] : [folder, ...foldersAbove(folder)];
}

function contains(folder: string, file: string): boolean {
  const way = path.relative(folder, file);
  return way.split(path.sep)[0] !== ".." && !path.isAbsolute(way);
}

function real(file: string): string {
  try {
    return fs.realpathSync(file);
  } catch {
    return file;
  }
}
