"""Print each speed and memory figure beside its target. docs/benchmarks.md has the method."""

import compileall
import tempfile
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click
from measure import Bench, table_line

# Whole processes come first: a child's peak memory starts from its parent's, which `engine` makes large.
MODULES = dict.fromkeys(["startup", "audit", "formats", "documents", "steps", "grading", "review"], "commands")
MODULES |= dict.fromkeys(["files", "book", "edits"], "editing")
MODULES |= dict.fromkeys(["scalar", "structured", "stress", "simulator"], "engine")
EXISTING = click.Path(exists=True, resolve_path=True, path_type=Path)


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(MODULES)))
@click.option("--claims", type=EXISTING, help="A .jsonl list of scalar claims, each with a `truth`, for `scalar`.")
@click.option("--documents", type=EXISTING, help="A folder of 100 pages, for `documents`.")
@click.option("--file", "files", type=EXISTING, multiple=True, help="A document for `files` and `edits`. Repeat it.")
@click.option("--book", type=EXISTING, help="A long Markdown file with many headings, for `book`.")
@click.option("--seed", default=0, help="Another seed gives other inputs.")
@click.option("--cpu", is_flag=True, help="Time processes by CPU and not by the clock, on a busy machine.")
def main(names: tuple[str, ...], seed: int, **options: Any) -> None:
    """Run the benchmarks that are named, or all of them."""
    for package in ("proofcheck", "proofcheck_derivations"):  # As pip does when it installs a wheel.
        compileall.compile_dir(find_spec(package).submodule_search_locations[0], quiet=1)
    print(table_line("What", "Measured", "Target", "Met", "Seconds", "MB"))
    print(table_line(*["---"] * 6))
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), **options)
        for name, module in MODULES.items():
            if name in names or not names:
                bench.draw.seed(f"{seed} {name}")
                for row in getattr(import_module(module), name)(bench):
                    print(row, flush=True)
        print(f'\nOne SymPy import, `python -c "import sympy"`, took {bench.sympy_import:.3f} s.')


if __name__ == "__main__":
    main()
