"""Runs one benchmark. Each is a module here that defines a click command named `benchmark`."""

import importlib
import pkgutil
from pathlib import Path

import click


class Benchmarks(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = pkgutil.iter_modules([str(Path(__file__).parent)])
        return [m.name for m in modules if m.name not in {"__main__", "harness"}]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"benchmarks.{cmd_name}").benchmark
        return command


if __name__ == "__main__":
    Benchmarks(help="Measure the real product.")(prog_name="python -m benchmarks")
