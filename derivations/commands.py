"""The commands `audit`, `derive` and `simulate`. Each imports what it needs when it runs, to keep `--help` quick."""

import textwrap
from pathlib import Path

import click

from proofcheck.options import PATH, explain_option, html_option, jobs_option, json_option

from .q_learning.symbolic import NAMES


@click.command()
@click.argument("ledger", type=PATH, required=False)
@click.option("--corrected", is_flag=True, help="Check the repaired proof instead.")
@click.option("--only", multiple=True, metavar="ID", help="Judge just this row, and list its givens. Repeatable.")
@explain_option
@json_option
@html_option
@jobs_option
def audit(
    *,
    ledger: Path | None,
    corrected: bool,
    only: tuple[str, ...],
    explain: bool,
    as_json: bool,
    html: Path | None,
    jobs: int | None,
) -> None:
    """Audit a lecture's proof that Q-learning converges.

    With LEDGER, a TOML file that restates the steps of another proof, audit that one.

    \b
    Examples:
      proofcheck audit
      proofcheck audit --only 120a
      proofcheck audit --html audit.html
      proofcheck audit --corrected
    """
    if corrected and (ledger or only):
        raise click.UsageError("--corrected checks a document, so it takes no LEDGER and no --only")
    from proofcheck.reports.files import REPORT, Outputs
    from proofcheck.reports.json import dumps

    from .audit_report import AuditReport
    from .q_learning.reports import CorrectedReport, SlidesReport

    outputs = Outputs([ledger])
    if html:
        outputs.reserve(html, REPORT)
    report = (
        CorrectedReport(jobs) if corrected else AuditReport(ledger, only, jobs) if ledger else SlidesReport(only, jobs)
    )
    with outputs:
        if html:
            outputs.write(html, report.as_page())
        if as_json:
            click.echo(dumps(report.as_json(explain)))
        else:
            report.print(explain)


@click.command()
@click.argument("name", type=click.Choice(NAMES), required=False, metavar="[NAME]")
@click.option("--format", "form", type=click.Choice(["text", "latex", "markdown"]), default="text", show_default=True)
def derive(name: str | None, form: str) -> None:
    """Print derivations that SymPy computes and the engine checks.

    NAME is error-decomposition, square-expansion, rho-algebra or geometric-series. Without it, all four are printed.

    \b
    Examples:
      proofcheck derive rho-algebra
      proofcheck derive --format latex > derivations.tex
    """
    from .derivation_formats import FORMATS
    from .q_learning import symbolic

    click.echo(FORMATS[form]([symbolic.derive(each) for each in ([name] if name else NAMES)]))


@click.command(context_settings={"show_default": True})
@click.option("--mdp", default="river", metavar="NAME|FILE", help="river, coin, loop, random, or a TOML file.")
@click.option("--alpha", metavar="NUMBER", help="The discount, in [0, 1).  [default: the file's, or 0.9]")
@click.option("--beta", metavar="NUMBER", default="0.1", help="The step size, in (0, 1].")
@click.option("-N", "--N", "--batch", "size", type=int, help="Experiences a batch.  [default: 50 for each pair]")
@click.option("--scheme", "--sampling", type=click.Choice(["fresh", "trajectory"]), default="fresh")
@click.option("--steps", type=int, default=800, help="Updates in each run.")
@click.option("--runs", type=int, default=200, help="Independent runs to average.")
@click.option("--seed", type=click.IntRange(min=0), default=0, help="Fixes the runs, and a random MDP.")
@click.option("--states", type=int, help="States of a random MDP.  [default: 4]")
@click.option("--actions", type=int, help="Actions of a random MDP.  [default: 2]")
@click.option("-c", "constant", metavar="NUMBER", default="1", help="The constant that the slides leave open.")
@click.option("--plot", "-o", type=PATH, metavar="FILE", help="Where to draw, .png or .svg.  [default: simulation.png]")
@click.option("--no-plot", is_flag=True, help="Only print the table.")
def simulate(
    *,
    mdp: str,
    alpha: str | None,
    beta: str,
    size: int | None,
    scheme: str,
    steps: int,
    runs: int,
    seed: int,
    states: int | None,
    actions: int | None,
    constant: str,
    plot: Path | None,
    no_plot: bool,
) -> None:
    """Simulate the lecture's Q-learning beside its bound.

    Prints and plots the mean squared sup error, the slides' bound and the repaired one.

    \b
    Examples:
      proofcheck simulate
      proofcheck simulate --mdp coin -N 2 --scheme trajectory --plot coin.svg
      proofcheck simulate --mdp random --states 6 --alpha 1/2 --seed 7
    """
    if plot and (no_plot or plot.suffix.lower() not in (".png", ".svg")):
        raise click.UsageError("--plot takes a file that ends in .png or .svg, and cannot go with --no-plot")
    if mdp != "random" and (states, actions) != (None, None):
        raise click.UsageError("--states and --actions go with --mdp random")
    from proofcheck.reports.files import Outputs
    from proofcheck.reports.progress import progress

    from .q_learning import simulation
    from .q_learning.model.mdp_file import number

    learner, name = simulation.choose_learner(mdp, alpha, beta, size, scheme, states=states, actions=actions, seed=seed)
    outputs, target = Outputs(), plot or simulation.unused_picture_path()
    if not no_plot:
        from .q_learning.plots import PLOT, picture

        outputs.reserve(target, PLOT)
    with progress("Simulating", simulation.TICKS) as tick:
        result = simulation.run_simulation(
            learner, name, steps=steps, runs=runs, seed=seed, c=number("c", constant), tick=tick
        )
    with outputs:
        if not no_plot:
            outputs.write(target, picture(result, target.suffix[1:].lower()))
        click.echo(f"{result.setting}; {runs:,} runs\n")
        click.echo("\n".join(simulation.table_lines(result)) + "\n")
        click.echo("\n".join(textwrap.fill(finding, 80) for finding in simulation.findings(result)))
