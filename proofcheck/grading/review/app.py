"""The pages of `proofcheck review`, and who may reach them.

Every address starts with a secret, since a cookie would also be sent to any other program on this machine. Students'
files are under a second secret, since a PDF can learn its own address.
"""

import io
import secrets
from pathlib import PurePosixPath

from flask import Blueprint, Flask, abort, g, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from proofcheck.errors import UserError, describe
from proofcheck.grading.deliver import pages
from proofcheck.grading.records.marks import Mark, by_student
from proofcheck.grading.review.follower import Follower
from proofcheck.grading.review.marking import Conflict, Marking, State, version_of
from proofcheck.grading.review.originals import find_original, media_type

LOOPBACK = "127.0.0.1"
MAX_REQUEST_BYTES = 1_000_000
"""A decision on a group of 5,000."""

_PDF = "application/pdf"
_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src 'self' data:; frame-src 'self'; script-src 'nonce-{}'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def make_app(marking: Marking, follower: Follower, token: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(TRUSTED_HOSTS=[LOOPBACK, "localhost"], MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES)
    app.config.update(MAX_FORM_MEMORY_SIZE=MAX_REQUEST_BYTES, MAX_FORM_PARTS=None)
    site, views = Blueprint("site", __name__), _Views(marking, follower)
    for rule, view in (("/", views.start), ("/answer", views.answer), ("/all", views.everyone)):
        site.get(rule)(view)
    site.get("/feedback")(views.feedback)
    for rule, view in (("/answer", views.decide), ("/undo", views.undo), ("/withdraw", views.withdraw)):
        site.post(rule)(view)
    app.register_blueprint(site, url_prefix=f"/{token}")
    app.get(f"/{secrets.token_urlsafe(24)}/original")(views.original)
    app.before_request(_refuse_other_origins)
    app.after_request(_guarded)
    app.register_error_handler(404, lambda _: ("Open the whole link that `proofcheck review` printed.", 404))
    for error in (UserError, OSError):
        app.register_error_handler(error, views.trouble)
    return app


def _refuse_other_origins() -> None:
    own = f"http://{request.host}"
    if request.headers.get("Origin", own if request.method in ("GET", "HEAD") else None) != own:
        abort(403)


def _guarded(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", _POLICY.format(_nonce()))
    response.headers.update(
        {
            "Cache-Control": "no-store",
            "Cross-Origin-Resource-Policy": "same-origin",
            "Referrer-Policy": "same-origin",
            "X-Content-Type-Options": "nosniff",
        }
    )
    return response


def _nonce() -> str:
    return str(g.setdefault("nonce", secrets.token_urlsafe(16)))


def _address(mark: Mark) -> str:
    return url_for("site.answer", problem=mark.problem.id, student=mark.student.id)


class _Views:
    def __init__(self, marking: Marking, follower: Follower) -> None:
        self._marking, self._follower = marking, follower

    def start(self) -> ResponseReturnValue:
        queue = self._marking.state().queue
        return redirect(_address(queue[0][0]) if queue else url_for("site.everyone"), 303)

    def answer(self, refusal: str = "") -> str:
        state = self._marking.state()
        mark = self._asked(state)
        group = state.group(mark)
        # From an open answer one steps through the queue, and from any other through the answers to its problem.
        is_open = mark.score is None
        order = [each[0] for each in state.queue] if is_open else [m for m in state.marks if m.problem is mark.problem]
        at = next(at for at, each in enumerate(order) if each is group[0])
        known = state.stored.digests(mark.student.id)
        return self._page(
            "answer.html",
            state,
            title=f"{mark.problem.id}, {mark.student.name or mark.student.id}",
            mark=mark,
            group=group,
            handed_in=[name for name in dict.fromkeys((mark.answer.file, *mark.answer.originals)) if name in known],
            sharing=sum(each.decision is mark.decision for each in state.marks) if mark.decision else 0,
            comments=state.comments(mark.problem),
            previous=order[at - 1],
            following=order[(at + 1) % len(order)],
            position=f"{at + 1} of {len(order)}",
            typed=request.form if refusal else None,
            refusal=refusal,
        )

    def everyone(self) -> str:
        state = self._marking.state()
        return self._page("all.html", state, title="All answers", students=by_student(state.marks))

    def feedback(self) -> str:
        state = self._marking.state()
        student = self._asked(state).student
        return pages.feedback_page(state.stored.assignment, student, by_student(state.marks)[student])

    def decide(self) -> ResponseReturnValue:
        before, form = self._marking.state(), request.form
        mark = self._asked(before)
        members = {mark.student.id: form["seen"]} if "alone" in form else {}
        for member in () if "alone" in form else form.getlist("member"):
            version, _, student = member.partition(" ")
            members[student] = version
        try:
            self._marking.decide(mark.problem.id, members, form["score"], form["comment"])
        except (UserError, OSError) as error:
            return self.answer(describe(error)), 409 if isinstance(error, Conflict) else 422
        self._follower.wake()
        return redirect(self._after(mark, before), 303)

    def undo(self) -> ResponseReturnValue:
        saved = self._marking.undo(request.form.get("number", 0, type=int))
        self._follower.wake()
        return redirect(url_for("site.answer", problem=saved.problem, student=saved.student), 303)

    def withdraw(self) -> ResponseReturnValue:
        mark = self._asked(self._marking.state())
        self._marking.withdraw(mark.problem.id, mark.student.id, request.form["seen"])
        self._follower.wake()
        return redirect(_address(mark), 303)

    def original(self) -> ResponseReturnValue:
        stored, name = self._marking.state().stored, request.args["name"]
        student = request.args["student"]
        digest = stored.digests(student).get(name) or abort(404)
        content = find_original(self._marking.out / stored.submissions, student, name, digest)
        policy = {"Content-Security-Policy": "default-src 'none'; frame-ancestors 'self'"}
        if content is None:
            message = f"{name} is no longer among the submissions as it was graded. Put them back, or grade again."
            return Response(message, 410, policy, mimetype="text/plain")
        kind = media_type(content)
        response = send_file(
            io.BytesIO(content),
            kind or "application/octet-stream",
            as_attachment=kind is None,
            download_name=" ".join(PurePosixPath(name).name.split()),
        )
        # A browser's PDF viewer is itself a plug-in or a script, which the stricter policy would block.
        response.headers.update({"Content-Security-Policy": "frame-ancestors 'self'"} if kind == _PDF else policy)
        return response

    def trouble(self, error: Exception) -> ResponseReturnValue:
        if request.blueprint is None:  # The page has links, which would give away the first secret.
            return Response(describe(error), 409, mimetype="text/plain")
        return self._page("trouble.html", None, title="Nothing was changed", trouble=describe(error)), 409

    def _asked(self, state: State) -> Mark:
        problem, student = request.args.get("problem", ""), request.args.get("student", "")
        if mark := state.mark(problem, student):
            return mark
        raise UserError(f"this class has no answer of {student} to {problem}")

    def _after(self, decided: Mark, before: State) -> str:
        """Whoever was split from the group comes next, and then the queue goes on from where the marker is."""
        if decided.score is not None:
            return _address(decided)
        now = self._marking.state()
        at = next(at for at, group in enumerate(before.queue) if any(each is decided for each in group))
        for mark in (mark for group in (*before.queue[at:], *before.queue[:at]) for mark in group):
            if (found := now.mark(mark.problem.id, mark.student.id)) and found.score is None:
                return _address(found)
        return url_for("site.start")

    def _page(self, template: str, state: State | None, **values: object) -> str:
        return pages.render(
            template,
            state=state,
            saved=self._marking.saved[-1] if self._marking.saved else None,
            follower=self._follower,
            nonce=_nonce(),
            url_for=url_for,
            address=_address,
            version_of=version_of,
            **values,
        )
