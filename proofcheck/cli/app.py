"""The entry point: finds a command, runs it, and turns any error into one line."""

import atexit
import gc
import io
import os
import signal
import sys
from importlib import import_module
from typing import Any

import click

from proofcheck import __version__
from proofcheck.errors import COULD_NOT_RUN, describe

MOUNTED = {
    "check": "proofcheck.cli.commands",
    "claim": "proofcheck.cli.commands",
    "context": "proofcheck.cli.commands",
    "lsp": "proofcheck.cli.commands",
    "audit": "proofcheck_derivations.commands",
    "derive": "proofcheck_derivations.commands",
    "simulate": "proofcheck_derivations.commands",
    "grade": "proofcheck.grading.commands",
    "review": "proofcheck.grading.review.command",
    "gradescope": "proofcheck.grading.commands",
    "handout": "proofcheck.grading.commands",
    "preview": "proofcheck.grading.commands",
}
"""The module that defines each command. It is imported only when the command is run or listed."""

INTERRUPTED = 130
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(MOUNTED)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(MOUNTED[cmd_name]), cmd_name) if cmd_name in MOUNTED else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            click.echo("interrupted", err=True)
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:
            # Click would exit with 1, which here means "refuted".
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(COULD_NOT_RUN)
        except (click.ClickException, click.exceptions.Exit, click.Abort):
            raise
        except Exception as error:
            if sys.flags.dev_mode:
                raise
            click.echo(f"error: {describe(error)}", err=True)
            ctx.exit(COULD_NOT_RUN)


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="proofcheck %(version)s")
def proofcheck() -> None:
    """Check a written proof step by step: prove each step, or give an exact counterexample.

    \b
    Examples:
      proofcheck claim '(1-b)^2 \\le 1-b' --given '0 < b < 1'
      proofcheck check notes.md --html report.html
      proofcheck audit
    """


def _interrupt(*_: object) -> None:
    for number in _STOP_SIGNALS:  # A second signal must not cut the tidying short.
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # The work is spread over processes. BLAS threads would only add start-up time and address space to each.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)  # Imports make many objects and no garbage; the default walks them over and over.
    atexit.register(gc.freeze)  # Spares the collector a last walk over every imported module.
    for number in _STOP_SIGNALS:
        signal.signal(number, _interrupt)
    proofcheck(prog_name="proofcheck")
