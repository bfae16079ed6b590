"""Who may reach the server that `review` starts, and what it serves."""

import html
import http.client
import re
from urllib.parse import urlencode, urlsplit

import pytest


def ask(link, path=None, form=None, **headers):
    address = urlsplit(link)
    connection = http.client.HTTPConnection(address.hostname, address.port)
    headers |= {"Content-Type": "application/x-www-form-urlencoded"} if form else {}
    connection.request("POST" if form else "GET", path or address.path, form and urlencode(form), headers)
    response = connection.getresponse()
    return response.status, response.read().decode(errors="replace"), response.headers


def test_only_its_own_link_host_and_origin_are_served(course):
    link, before = course.review(), course.decisions.read_bytes()
    address = urlsplit(link)
    answer = f"{address.path}answer?problem=p1&student=fay"
    status, page, headers = ask(link, answer)
    assert (address.hostname, status) == ("127.0.0.1", 200)
    assert "script-src 'nonce-" in headers["Content-Security-Policy"]

    for path in ("/", "/all", f"/{'x' * 32}/all", f"{address.path}../class.json", f"{address.path}class.json"):
        status, body, _ = ask(link, path)
        assert (status, address.path in body) == (404, False)
    assert ask(link, answer, Host=f"notes.example:{address.port}")[0] == 400

    form = {"seen": re.search(r'name="seen" value="(\w+)"', page)[1], "alone": "", "score": "1", "comment": ""}
    for origin in ({}, {"Origin": "null"}, {"Origin": "http://notes.example"}, {"Origin": "http://127.0.0.1"}):
        assert ask(link, answer, form, **origin)[0] == 403
    assert course.decisions.read_bytes() == before
    assert ask(link, answer, form, Origin=f"http://{address.netloc}")[0] == 303

    original = html.unescape(re.search(r'<iframe src="([^"#]+)', page)[1])
    assert address.path not in original
    assert ask(link, original)[2]["Content-Type"] == "application/pdf"
    for name in ("../quiz.toml", "../gus/p1.pdf", str(course.root / "quiz.toml")):
        assert ask(link, f"{original.partition('?')[0]}?{urlencode({'student': 'fay', 'name': name})}")[0] == 404
    (course.root / "class.zip").unlink()
    assert ask(link, original)[0] == 410


@pytest.mark.parametrize(("content", "message"), [(None, "has no class.json"), ("{", "is damaged")])
def test_a_folder_that_cannot_be_reviewed_is_explained(course, run, content, message):
    (course.out / "class.json").write_text(content) if content else (course.out / "class.json").unlink()
    done = run("review", course.out, "--no-browser")
    assert (done.returncode, message in done.stderr) == (2, True)
