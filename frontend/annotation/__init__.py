"""The editor's pages: a task, the tutorial and the guidelines."""
