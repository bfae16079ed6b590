"""Command-line options that several commands share."""

from pathlib import Path

import click

PATH = click.Path(path_type=Path)

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else, on standard output.")
html_option = click.option("--html", type=PATH, metavar="FILE", help="Also write the report as one HTML page.")
explain_option = click.option("--explain", is_flag=True, help="Show each proof, rule by rule.")
jobs_option = click.option(
    "--jobs", "-j", type=click.IntRange(min=1), metavar="N", help="Use N worker processes (default: one a core)."
)
