"""The `review` command. `--help` imports this module, so the work is imported only when it is run."""

from pathlib import Path

import click

from proofcheck.options import PATH


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="Listen here (default: any free port).")
@click.option("--no-browser", is_flag=True, help="Only print the link.")
def review(folder: Path, port: int, no_browser: bool) -> None:
    """Settle a grade folder's open answers in the browser.

    Each decision is saved at once to the decisions file, and the sheets and feedback follow. The page is served to
    this machine alone, until Ctrl-C.

    \b
    Examples:
      proofcheck grade homework.toml submissions.zip --out grades
      proofcheck review grades
    """
    import logging
    import secrets
    import threading
    import webbrowser

    from waitress.server import create_server

    from proofcheck.errors import UserError
    from proofcheck.grading.overview import print_notes
    from proofcheck.grading.review.app import LOOPBACK, make_app
    from proofcheck.grading.review.follower import Follower
    from proofcheck.grading.review.marking import Marking
    from proofcheck.reports.evidence import counted

    marking, token = Marking(folder), secrets.token_urlsafe(24)
    left, follower = len(marking.state().queue), Follower(marking)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        server = create_server(make_app(marking, follower, token), host=LOOPBACK, port=port)
    except OSError as error:
        raise UserError(f"cannot listen on port {port}: {error.strerror}; choose another --port") from None
    link = f"http://{LOOPBACK}:{server.effective_port}/{token}/"  # type: ignore[union-attr]
    with follower:
        click.echo(f"{counted(left, 'decision')} to make. Ctrl-C stops. Keep this link to yourself:\n{link}")
        if not no_browser:  # Some browsers hold their caller until they are closed.
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        server.run()
    print_notes(follower.notes)
    if follower.failure:
        raise UserError(f"the decisions are saved, but the sheets and pages are behind them: {follower.failure}")
    click.echo(f"{counted(len(marking.state().queue), 'decision')} left. {folder} is up to date.")
