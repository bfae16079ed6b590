"""The commands for homework. `--help` imports this module, so the work is imported only when it is run."""

from pathlib import Path

import click

from proofcheck.options import PATH, jobs_option, json_option


@click.command()
@click.argument("assignment", type=PATH)
@click.argument("submissions", type=PATH)
@click.option("--out", type=PATH, required=True, metavar="DIR", help="Write here. A second run resumes or regrades.")
@click.option("--decisions", type=PATH, metavar="FILE", help="Staff's decisions (default: DIR/decisions.csv).")
@click.option("--gradebook", type=PATH, metavar="FILE", help="Fill in a copy of this Canvas or Moodle sheet.")
@click.option("--column", metavar="NAME", help="The gradebook's column, if it is not the assignment's title or Grade.")
@jobs_option
@json_option
def grade(
    assignment: Path,
    submissions: Path,
    out: Path,
    decisions: Path | None,
    gradebook: Path | None,
    column: str | None,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Grade a class's proofs.

    SUBMISSIONS holds a folder for each student, or is a Canvas, Moodle or Gradescope download, zipped or not.
    A complete proof gets full marks. Every other score is only suggested, until staff confirm it.

    \b
    Examples:
      proofcheck grade homework.toml submissions.zip --out grades
      proofcheck grade homework.toml submissions.zip --out grades --gradebook canvas.csv
    """
    from proofcheck.grading.overview import print_notes, print_overview
    from proofcheck.grading.run import grade_class
    from proofcheck.reports.files import Outputs
    from proofcheck.reports.json import dumps

    with Outputs([assignment, submissions, decisions, gradebook]) as outputs:
        run = grade_class(
            assignment, submissions, out, outputs, decisions=decisions, gradebook=gradebook, column=column, jobs=jobs
        )
        try:
            if as_json:
                click.echo(dumps(run.record.to_json()))
            else:
                print_overview(run, out)
        finally:  # The notes say who got no grade, and are due even if standard output is a closed pipe.
            print_notes(run.notes)


@click.command()
@click.argument("assignment", type=PATH)
@click.option("--output", "-o", type=PATH, required=True, metavar="FILE.zip", help="The zip to upload to Gradescope.")
@click.option("--decisions", type=PATH, metavar="FILE", help="Staff's decisions, for a regrade to apply.")
def gradescope(assignment: Path, output: Path, decisions: Path | None) -> None:
    """Build a Gradescope autograder.

    \b
    Examples:
      proofcheck gradescope homework.toml -o autograder.zip
      proofcheck gradescope homework.toml -o autograder.zip --decisions grades/decisions.csv
    """
    from proofcheck.errors import UserError
    from proofcheck.grading.assess.validation import validate
    from proofcheck.grading.assignment import read_assignment
    from proofcheck.grading.deliver.gradescope import AUTOGRADER, autograder_zip, decisions_by_email
    from proofcheck.grading.overview import print_notes
    from proofcheck.reports.files import Outputs

    if output.suffix.lower() != ".zip":
        raise UserError(f"{output}: the autograder's name must end in .zip")
    with Outputs([assignment, decisions]) as outputs:
        outputs.reserve(output, AUTOGRADER)
        read = read_assignment(assignment)
        decided, notes = decisions_by_email(decisions, read) if decisions else (None, [])
        print_notes([*validate(read, assignment), *notes])
        outputs.write(output, autograder_zip(assignment, decided))
    click.echo(f"On Gradescope, upload it and set the autograder's points to {read.points:g}.")


@click.command()
@click.argument("assignment", type=PATH)
@click.argument("files", type=PATH, nargs=-1, required=True)
@jobs_option
def preview(assignment: Path, files: tuple[Path, ...], jobs: int | None) -> None:
    """See how your homework is found and read, before you hand it in.

    FILES are the files, folders or zips that you will hand in. Nothing is said of whether an answer is right.
    The exit status is 1 if an answer was not found, or a formula was not read.

    \b
    Example:
      proofcheck preview homework.toml answers.tex
    """
    from proofcheck.grading.assess.preview import previews
    from proofcheck.grading.assignment import read_assignment
    from proofcheck.grading.collect.answers import find_answers
    from proofcheck.grading.collect.platforms import opened
    from proofcheck.grading.collect.uploads import read_own_files
    from proofcheck.reports.typeset import printable

    problems = read_assignment(assignment, public=True).problems
    answers = find_answers([file for upload in read_own_files(files) for file in opened(upload)], problems)
    found = previews([(problem, answers[problem.id]) for problem in problems], jobs)
    for problem, own in zip(problems, found, strict=True):
        for line in (f"{problem.id} {problem.title}".strip(), *(f"  {line}" for line in own.lines)):
            click.echo(printable(line))
    click.echo("This is not a grade. It shows only how your work was read.")
    raise SystemExit(0 if all(each.is_clear for each in found) else 1)


@click.command()
@click.argument("assignment", type=PATH)
@click.option("--output", "-o", type=PATH, required=True, metavar="FILE.toml", help="The copy to give to students.")
def handout(assignment: Path, output: Path) -> None:
    """Write the students' copy of an assignment, for `preview`.

    It has no answer, milestone, solution or comment.

    \b
    Example:
      proofcheck handout homework.toml -o homework-students.toml
    """
    from proofcheck.grading.deliver.handout import HANDOUT, handout_of
    from proofcheck.reports.files import Outputs

    with Outputs([assignment]) as outputs:
        outputs.reserve(output, HANDOUT)
        outputs.write(output, handout_of(assignment))
