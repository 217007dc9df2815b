"""MyST Markdown. Only a project that has some imports its scanner."""
