"""The commands `claim`, `check` and `context`. Each imports what it needs when it runs, to keep `--help` quick."""

import re
from pathlib import Path

import click

from proofcheck.options import PATH, explain_option, html_option, jobs_option, json_option

EXIT_STATUS = """\b
Exit status:
  0  every step is proved or assumed, and at least one is proved
  1  a step is refuted or vacuous
  2  the command could not run
  3  anything else, such as an undecided step"""
BASELINE_STATUS = "With a baseline, the status is 1 if a step is worse than it was, and otherwise 0."


# A claim may start with a minus sign, so what looks like an unknown option is taken for the claim.
@click.command(epilog=EXIT_STATUS, context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("latex")
@click.option("--given", multiple=True, metavar="LATEX", help="A hypothesis or declaration. Repeat it for each.")
@explain_option
@json_option
@html_option
def claim(latex: str, given: tuple[str, ...], explain: bool, as_json: bool, html: Path | None) -> None:
    """Judge one relation or chain.

    \b
    Examples:
      proofcheck claim '(1-b)^2 \\le 1-b' --given '0 < b < 1'
      proofcheck claim 'E[X]^2 \\le E[X^2]' --explain \\
          --given 'X \\text{ is a random variable}'
    """
    from proofcheck.cli.output import Output, exit_status
    from proofcheck.judging.batch import check_claim
    from proofcheck.judging.verdicts import FileReport
    from proofcheck.reports.files import Outputs

    if re.fullmatch(r"--?[a-z][a-z-]*", latex):  # With no relation in it, this is a mistyped option.
        raise click.NoSuchOption(latex, ctx=click.get_current_context())
    output = Output(as_json=as_json, html=html, explain=explain, show_all=True, outputs=Outputs())
    files = [FileReport(path="<claim>", steps=tuple(check_claim(latex, given)))]
    output.show(files)
    raise SystemExit(exit_status(files))


@click.command(epilog=f"{EXIT_STATUS}\n\n{BASELINE_STATUS}")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@click.option("--context", type=PATH, metavar="FILE", help="A document whose declarations hold in every file.")
@click.option("--baseline", type=PATH, metavar="FILE", help="Fail only on what is worse than in this --json output.")
@click.option("--undecided", "show_undecided", is_flag=True, help="Show every undecided step, and every cause.")
@click.option("--all", "show_all", is_flag=True, help="Show every step, and the maths that is not checked.")
@explain_option
@json_option
@html_option
@click.option("--github", is_flag=True, help="Also print annotations for GitHub Actions.")
@click.option("--watch", is_flag=True, help="Keep running, and recheck what changes on each save.")
@click.option("--fail-undecided/--allow-undecided", default=None, help="Whether undecided steps give status 3 or 0.")
@click.option("--force-ignore", is_flag=True, help="Apply the ignore setting to files named outright too.")
@click.option("--no-cache", is_flag=True, help="Neither use nor keep the verdicts of earlier runs.")
@jobs_option
def check(
    *,
    paths: tuple[Path, ...],
    context: Path | None,
    baseline: Path | None,
    show_undecided: bool,
    show_all: bool,
    explain: bool,
    as_json: bool,
    html: Path | None,
    github: bool,
    watch: bool,
    fail_undecided: bool | None,
    force_ignore: bool,
    no_cache: bool,
    jobs: int | None,
) -> None:
    """Judge every step of documents, claim lists or folders.

    Documents are Markdown, Quarto, LaTeX, plain text, notebooks, PDF and Word; a claim list is a .jsonl file.
    Settings come from proofcheck.toml, or from [tool.proofcheck] in pyproject.toml.

    \b
    Examples:
      proofcheck check notes.md
      proofcheck check lectures/ --context context.md --html report.html
      proofcheck check paper.tex --watch
      proofcheck check book/ --baseline baseline.json --github
    """
    from proofcheck.cli.output import Output, exit_status
    from proofcheck.judging.batch import Batch
    from proofcheck.judging.workers.cache import user_cache
    from proofcheck.judging.workers.pool import Workers
    from proofcheck.project import Project
    from proofcheck.reports.baseline import Baseline
    from proofcheck.reports.files import Outputs
    from proofcheck.reports.progress import progress
    from proofcheck.settings import find_settings

    if as_json and (github or watch):
        raise click.UsageError(
            f"--json prints one JSON value, so it cannot go with --{'github' if github else 'watch'}"
        )
    baseline = baseline or find_settings(paths).baseline
    earlier = Baseline(baseline) if baseline else None

    def find_project() -> Project:
        found = Project(paths, context=context, force_ignore=force_ignore)
        if earlier:
            found.files = list(dict.fromkeys(map(earlier.as_checked, found.files)))
        return found

    project = find_project()
    output = Output(
        as_json=as_json,
        html=html,
        explain=explain,
        show_all=show_all,
        show_undecided=show_undecided,
        github=github,
        baseline=earlier,
        outputs=Outputs([*project.inputs(), baseline]),
    )
    cache = None if no_cache else user_cache()
    if watch:
        from proofcheck.cli.watch import keep_checking

        keep_checking(find_project, output, cache)

    batch = Batch(project.files, project.settings.context)
    with Workers(jobs, cache=cache) as pool, progress("Checking", len(batch)) as advance:
        files = project.without_included(batch.check(pool, advance))
    comparison = output.show(files)
    if fail_undecided is None:
        fail_undecided = project.settings.fail_undecided is not False
    raise SystemExit(exit_status(files, comparison, fail_undecided=fail_undecided))


@click.command()
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # Some editors add it to every server.
def lsp() -> None:
    """Serve an editor, on standard input and output.

    A refuted step is an error and a suspect one a warning. Hover shows a step's reading and evidence.
    """
    from proofcheck.cli.lsp.server import serve

    serve()


@click.command()
@click.argument("file", type=PATH)
def context(file: Path) -> None:
    """Draft a context file from what a document's steps lack.

    \b
    Examples:
      proofcheck context slides.tex > context.md
      proofcheck check slides.tex --context context.md
    """
    from proofcheck.errors import UserError
    from proofcheck.judging.batch import Batch
    from proofcheck.judging.workers.cache import user_cache
    from proofcheck.judging.workers.pool import Workers
    from proofcheck.reports.drafts import draft_context

    with Workers(1, cache=user_cache()) as pool:
        (report,) = Batch([file], None).check(pool)
    if report.error:
        raise UserError(report.error)
    click.echo(draft_context(report))
