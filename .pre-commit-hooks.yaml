- id: doc-lsp
  name: doc-lsp
  description: Check Sphinx docs against the source, without a build.
  language: python
  entry: python -I -m doc_lsp.cli.hook
  # Changing or deleting a module, a page or an image can break any page, so all are checked.
  always_run: true
  pass_filenames: false
  # Without this it would also run for each other kind of hook that is installed, such as commit-msg.
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
