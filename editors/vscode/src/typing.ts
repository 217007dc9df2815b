// Completion as the author types, where VS Code's own settings do not reach.

import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";

/**
 * By language, the text before the cursor at which the server may have a list that VS Code would not ask for.
 * It asks in no comment or string: `.. autosu` is coloured as the one, and a docstring is the other. Nor does it
 * ask in Markdown, or after a completion, such as that of a role's name.
 */
const UNASKED: Partial<Record<string, RegExp>> = {
  restructuredtext: /(\.\.\s+(\S*:)?[\w-]+|:`)$/,
  markdown: /(\w|[:}]`)$/,
  python: /(\w|:`)$/,
};
const CLOSING_MARKS = /(>?`|\|)$/;

/** The marks with which a completion has closed its role or substitution, and what has been typed since. */
interface Closing {
  document: vscode.TextDocument;
  end: number;
  marks: string;
  typed: string;
}

export class Typing implements lsp.StaticFeature {
  private listeners: vscode.Disposable[] = [];
  private offered = new Set<unknown>();
  private edited: vscode.TextDocument | undefined;
  private closing: Closing | undefined;

  constructor(private readonly client: lsp.LanguageClient) {}

  fillClientCapabilities(capabilities: lsp.ClientCapabilities): void {
    capabilities.experimental = { ...(capabilities.experimental as object), completionWhileTyping: true };
  }

  initialize(): void {
    this.client.middleware.provideCompletionItem = async (document, position, context, token, next) => {
      const list = await next(document, position, context, token);
      const items = (Array.isArray(list) ? list : list?.items) ?? [];
      this.offered = new Set(items.map((item) => item.insertText));
      return list;
    };
    this.listeners = [
      vscode.workspace.onDidChangeTextDocument((event) => {
        this.textChanged(event);
      }),
      // The cursor's new place is told after the edit.
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
        if (textEditor.document === this.edited) {
          this.edited = undefined;
          void this.suggest(textEditor);
        }
      }),
    ];
  }

  getState(): lsp.FeatureState {
    return { kind: "static" };
  }

  clear(): void {
    vscode.Disposable.from(...this.listeners).dispose();
  }

  private textChanged({ document, contentChanges, reason }: vscode.TextDocumentChangeEvent): void {
    const [editor, change] = [vscode.window.activeTextEditor, contentChanges.at(0)];
    if (!change || document !== editor?.document) {
      return;
    }
    const isTyped = contentChanges.length === 1 && change.text !== "" && reason === undefined;
    const marks = this.offered.has(change.text) && CLOSING_MARKS.exec(change.text)?.[0];
    const { closing } = this;
    this.edited = isTyped ? document : undefined;
    this.closing = undefined;
    if (isTyped && marks) {
      this.closing = { document, end: change.rangeOffset + change.text.length, marks, typed: "" };
    } else if (isTyped && closing?.document === document) {
      this.closing = dropRepeatedMarks(editor, closing, change);
    }
  }

  /** Opens the list only if the server has one, or VS Code would fill it with the words of the file. */
  private async suggest(editor: vscode.TextEditor): Promise<void> {
    const { document, selection } = editor;
    const { version } = document;
    const before = document.lineAt(selection.active).text.slice(0, selection.active.character).slice(-200);
    const isWanted = vscode.workspace.getConfiguration("editor", document).get("suggestOnTriggerCharacters");
    if (!isWanted || !selection.isEmpty || !UNASKED[document.languageId]?.test(before)) {
      return;
    }
    const list = await this.client
      .sendRequest(lsp.CompletionRequest.type, {
        ...this.client.code2ProtocolConverter.asTextDocumentPositionParams(document, selection.active),
        context: { triggerKind: lsp.CompletionTriggerKind.TriggerForIncompleteCompletions },
      })
      .catch(() => null);
    const isCurrent = document.version === version && editor.selection.isEqual(selection);
    if (
      list &&
      "items" in list &&
      list.items.length &&
      isCurrent &&
      editor === vscode.window.activeTextEditor
    ) {
      await vscode.commands.executeCommand("editor.action.triggerSuggest", { auto: true });
    }
  }
}

/** Deletes the marks if the author types them again from habit. Returns what is still to be watched. */
function dropRepeatedMarks(
  editor: vscode.TextEditor,
  closing: Closing,
  change: vscode.TextDocumentContentChangeEvent,
): Closing | undefined {
  const { document, end, marks } = closing;
  const typed = closing.typed + change.text;
  if (change.rangeLength || change.rangeOffset !== end + closing.typed.length) {
    return undefined;
  }
  if (typed.startsWith(marks)) {
    // VS Code refuses this edit if another key came first, and that key then brings us here again.
    const range = new vscode.Range(document.positionAt(end), document.positionAt(end + marks.length));
    void editor.edit(
      (edit) => {
        edit.delete(range);
      },
      { undoStopBefore: false, undoStopAfter: false },
    );
  }
  return typed.startsWith(marks) || marks.startsWith(typed) ? { ...closing, typed } : undefined;
}
