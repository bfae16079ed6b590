"""A marker's session with the installed command, in real browsers."""

from playwright.sync_api import expect

expect.set_options(timeout=20_000)


def press(tab, key, then):
    """Press a key that leads to another page, and wait until that page's keys work."""
    tab.keyboard.press(key)
    expect(tab.locator("body")).to_contain_text(then)
    tab.wait_for_load_state()


def test_a_class_is_marked_with_the_keyboard_through_a_kill(course, tab):
    tab.goto(course.review())
    assert tab.inner_text("#left") == "5 decisions left, for 7 answers"
    assert "We expand." in tab.inner_text("#work") and "counterexample" in tab.inner_text(".blamed")
    suggested = tab.input_value("[name=score]")

    tab.get_by_label("Include cy").uncheck()
    tab.keyboard.press("c")
    tab.keyboard.type("Mind the sign:\n$(a-b)^2$")
    press(tab, "Control+Enter", "for 5 answers")
    assert tab.inner_text("#work h1").startswith("cy")
    press(tab, "Enter", "for 4 answers")
    press(tab, "u", "for 5 answers")
    tab.keyboard.press("s")
    tab.keyboard.type("9,5")
    press(tab, "Enter", "Saved 9.5 of 10 for cy")

    course.servers[-1].kill()
    tab.goto(course.review())
    assert tab.inner_text("#left") == "4 decisions left, for 4 answers"
    assert tab.locator("#work img").evaluate("image => image.naturalWidth") == 30
    tab.keyboard.press("Escape")
    tab.keyboard.press("1")
    assert (tab.input_value("[name=score]"), tab.input_value("textarea")) == (suggested, "Mind the sign:\n$(a-b)^2$")
    press(tab, "Enter", "for 3 answers")
    assert tab.request.get(tab.locator("iframe").evaluate("frame => frame.src")).body().startswith(b"%PDF-")

    press(tab, "a", "Open any answer")
    tab.click("tr:has-text('dee') td:nth-child(3) a")
    tab.click("text=The source of body.tex")
    assert "(a-b)^2" in tab.inner_text("#work")
    tab.fill("[name=score]", "4")
    press(tab, "Enter", "Staff gave 4 of 10")

    assert "3 decisions left" in course.stop()
    expected = {"ann": suggested, "bob": suggested, "cy": "9.5", "dee": "4", "eve": suggested, "fay": "", "gus": ""}
    assert course.scores("p1") == expected
    assert {row["SIS User ID"]: row["Quiz (1)"] for row in course.sheet("gradebook.csv")}["dee"] == "9"
    tab.goto((course.out / "feedback/bob.html").as_uri())
    assert tab.inner_text(".comment").startswith("From staff: Mind the sign:\n")
    assert tab.locator(".comment msup").is_visible()


def test_a_second_tab_overwrites_nothing_unseen_and_students_markup_never_runs(course, tab, browser, cut_off):
    link = course.review()
    other = browser.new_page()
    for page in (tab, other):
        page.goto(f"{link}answer?problem=p2&student=ann")
    assert "x>0" in "".join(tab.text_content("#problem").split())
    assert cut_off(tab) == [0, []]
    assert "<script>" in tab.inner_text("#work") and tab.locator("#work :is(script, img)").count() == 0
    press(other, "Enter", "Saved 0 of 5")
    other.context.close()

    tab.fill("textarea", "<b>Nearly</b>")
    tab.fill("[name=score]", "2")
    press(tab, "Enter", "Not saved: the answer of ann was given 0 elsewhere")
    assert [row["score"] for row in course.sheet("decisions.csv")] == ["0"]
    press(tab, "Enter", "Staff gave 2 of 5")
    assert "<b>Nearly</b>" in tab.inner_text(".comments")

    tab.goto(f"{link}answer?problem=p1&student=gus")
    tab.goto(tab.get_by_role("link", name="p1.pdf").evaluate("link => link.href"))
    assert "<script>" in tab.inner_text("body") and tab.title() != "ran"

    for page in ("summary.html", "review.html", "feedback/ann.html"):
        tab.goto((course.out / page).as_uri())
        assert cut_off(tab) == [0, []]
