"""The demo's first page, and its one-click sign-in."""
