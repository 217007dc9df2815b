// Fills dist/ with the extension, the server and the server's dependencies.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import process from "node:process";

import esbuild from "esbuild";

const PYTHON = process.env.PYTHON ?? (process.platform === "win32" ? "python" : "python3");
const PACKAGES = "dist/packages";
const COMPILED = /\.(so|pyd|dll|dylib)$/;
const UNUSED = ["bin", path.join("tornado", "test")];

// Some imports are lazy, so a dependency that needs its compiled parts would otherwise fail in use.
const IMPORT_EVERYTHING = `
import ast, importlib, pathlib, sys
sys.path.append("${PACKAGES}")
for file in pathlib.Path("${PACKAGES}/doc_lsp").rglob("*.py"):
    if file.parent.name == "worker":
        continue  # It runs in the project's Python.
    for node in ast.walk(ast.parse(file.read_bytes())):
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        for name in [node.module] if isinstance(node, ast.ImportFrom) else names:
            if name.partition(".")[0] not in sys.stdlib_module_names:
                importlib.import_module(name)
`;

function python(...args) {
  execFileSync(PYTHON, args, { stdio: "inherit" });
}

async function bundleExtension() {
  const { metafile } = await esbuild.build({
    entryPoints: ["src/extension.ts"],
    outfile: "dist/extension.js",
    bundle: true,
    platform: "node",
    target: "node20",
    external: ["vscode"],
    metafile: true,
  });
  const folders = Object.keys(metafile.inputs).map(
    (file) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0],
  );
  const notices = [...new Set(folders.filter(Boolean))].map((folder) => {
    const licence = fs.readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    return `${path.basename(folder)}\n\n${fs.readFileSync(path.join(folder, licence), "utf8")}`;
  });
  fs.writeFileSync("dist/LICENSES.txt", [fs.readFileSync("../../LICENSE", "utf8"), ...notices].join("\n\n"));
}

// One package serves every platform and Python: resolve for the oldest, and keep only the Python source.
function bundleServer() {
  const oldest = ["--python-version", "3.11", "--only-binary", ":all:"];
  const quietly = ["--quiet", "--no-warn-conflicts"];
  python("-m", "pip", "install", ...quietly, "--no-compile", ...oldest, "--target", PACKAGES, "../..");
  for (const name of fs.readdirSync(PACKAGES, { recursive: true })) {
    // direct_url.json names the folder that the server was built in.
    if (COMPILED.test(name) || UNUSED.includes(name) || path.basename(name) === "direct_url.json") {
      fs.rmSync(path.join(PACKAGES, name), { recursive: true, force: true });
    }
  }
  fs.copyFileSync("launch.py", "dist/launch.py");
  python("-I", "-S", "-B", "-c", IMPORT_EVERYTHING);
}

fs.rmSync("dist", { recursive: true, force: true });
await bundleExtension();
bundleServer();
