// The server's process, and the language client that talks to it.

import { type ChildProcess, spawn } from "node:child_process";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";

import { findLauncher, lastLine, type Launcher } from "./launcher";
import { SECTION, serverSettings } from "./settings";
import type { Environment, Status } from "./status";
import { Typing } from "./typing";
import { pageInView, showDocument } from "./view";

const DOCUMENTS = [
  ...["restructuredtext", "python"].flatMap((language) =>
    ["file", "untitled"].map((scheme) => ({ language, scheme })),
  ),
  { language: "markdown", scheme: "file" },
  { language: "markdown", notebook: { notebookType: "jupyter-notebook", scheme: "file" } },
];
const MAX_CRASHES = 3;
const CRASH_MEMORY_MILLISECONDS = 180_000;

/** The library would show several messages for one failure, none of which says what to do. */
class QuietClient extends lsp.LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

export class Server {
  private client: lsp.LanguageClient | undefined;
  private child: ChildProcess | undefined;
  private turn = Promise.resolve();
  private crashes: number[] = [];
  private lastWords = "";
  private wasStarted = false;
  private readonly started = new vscode.EventEmitter<void>();
  readonly onDidStart = this.started.event;

  constructor(
    private readonly home: string,
    private readonly log: vscode.LogOutputChannel,
    private readonly status: Status,
  ) {}

  startOnce(): void {
    if (!this.wasStarted) {
      void this.restart();
    }
  }

  async restartIfStarted(): Promise<void> {
    if (this.wasStarted) {
      await this.restart();
    }
  }

  /** Also the first start. Calls take turns, so that there is never a second process. */
  restart(): Promise<void> {
    this.wasStarted = true;
    this.turn = this.turn.then(async () => {
      await this.stop();
      this.status.update({ failure: undefined, progress: "Starting", environment: undefined });
      try {
        await this.start(await findLauncher(this.home));
      } catch (error) {
        this.fail(`doc-lsp cannot start. ${error instanceof Error ? error.message : String(error)}`);
      }
      this.status.update({ progress: undefined });
      void this.showEnvironment();
    });
    return this.turn;
  }

  async stop(): Promise<void> {
    const { client, child } = this;
    this.client = this.child = undefined;
    await client?.dispose().catch(() => undefined);
    // A server that does not heed `shutdown` would otherwise stay.
    child?.kill();
  }

  async execute<T>(command: string, ...args: unknown[]): Promise<T | undefined> {
    await this.turn;
    if (!this.client) {
      await this.restart();
    }
    return this.client?.sendRequest<T>(lsp.ExecuteCommandRequest.method, { command, arguments: args });
  }

  async notify(method: string, params: object): Promise<void> {
    await this.client?.sendNotification(method, params);
  }

  /** The server then asks for the settings of each folder. */
  async settingsChanged(): Promise<void> {
    await this.client?.sendNotification(lsp.DidChangeConfigurationNotification.type, { settings: null });
  }

  async showEnvironment(): Promise<void> {
    const document = pageInView();
    if (!document) {
      this.status.update({});
      return;
    }
    const request = this.client?.sendRequest<Environment | null>("doc-lsp/environment", {
      uri: document.uri.toString(),
    });
    this.status.update({ environment: (await request?.catch(() => null)) ?? undefined });
  }

  private async start({ command, args }: Launcher): Promise<void> {
    this.log.info(`Starting ${[command, ...args].join(" ")} serve`);
    const child = spawn(command, [...args, "serve"], { cwd: this.home, windowsHide: true });
    const ended = new Promise((resolve) => child.on("close", resolve));
    this.lastWords = "";
    child.on("error", (error) => (this.lastWords = error.message));
    child.stderr.on("data", (data) => (this.lastWords = lastLine(String(data)) || this.lastWords));
    const client = new QuietClient(SECTION, "doc-lsp", () => Promise.resolve(child), this.options());
    client.registerFeature(new Typing(client));
    // A process that ends at once leaves the client waiting for its answer.
    const started = client.start().then(
      () => true,
      () => false,
    );
    if (!(await Promise.race([started, ended.then(() => false)]))) {
      child.kill();
      await ended;
      const remedy = "Check the settings under doc-lsp.server, or reinstall it.";
      throw new Error(`'${command}' ended with: ${this.lastWords || "no message"}. ${remedy}`);
    }
    this.client = client;
    this.child = child;
    this.started.fire();
    void ended.then(() => {
      if (this.client === client) {
        this.crashed();
      }
    });
  }

  private options(): lsp.LanguageClientOptions {
    return {
      documentSelector: DOCUMENTS,
      outputChannel: this.log,
      revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: lsp.ErrorAction.Continue, handled: true }),
        closed: () => ({ action: lsp.CloseAction.DoNotRestart, handled: true }),
      },
      middleware: {
        workspace: {
          configuration: ({ items }) =>
            Promise.all(
              items.map(({ scopeUri }) => serverSettings(scopeUri ? vscode.Uri.parse(scopeUri) : undefined)),
            ),
        },
        window: { showDocument },
        // Whatever changes the environment also makes the server ask for a new pull.
        provideDiagnostics: async (document, previous, token, next) => {
          const report = await next(document, previous, token);
          void this.showEnvironment();
          return report;
        },
        handleWorkDoneProgress: this.progressHandler(),
      },
    };
  }

  /** Work that can be cancelled keeps VS Code's own display, which has the button for it. */
  private progressHandler(): lsp.Middleware["handleWorkDoneProgress"] {
    const titles = new Map<lsp.ProgressToken, string>();
    return (token, value, next) => {
      if (value.kind === "begin" && !value.cancellable) {
        titles.set(token, value.title);
      }
      const title = titles.get(token);
      if (title !== undefined && value.kind !== "end") {
        this.status.update({ progress: `${title} ${value.message ?? ""}` });
        return;
      }
      if (titles.delete(token)) {
        this.status.update({ progress: undefined });
      }
      next(token, value);
    };
  }

  private crashed(): void {
    const now = Date.now();
    this.crashes = [...this.crashes.filter((time) => now - time < CRASH_MEMORY_MILLISECONDS), now];
    if (this.crashes.length < MAX_CRASHES) {
      void this.restart();
      return;
    }
    void this.stop();
    this.fail(`doc-lsp keeps stopping: ${this.lastWords || "no message"}. See the log, then restart it.`);
  }

  private fail(message: string): void {
    this.log.error(message);
    this.status.update({ failure: message, progress: undefined });
    void vscode.window.showErrorMessage(message, "Open Settings", "Show Log").then((choice) => {
      if (choice === "Open Settings") {
        void vscode.commands.executeCommand("workbench.action.openSettings", "doc-lsp.server");
      } else if (choice === "Show Log") {
        this.log.show();
      }
    });
  }
}
