"""A relation that the text denies, limits or offers as one choice is no hypothesis."""

import pytest


@pytest.mark.parametrize(
    "text",
    [
        r"It is not true that $x > 0$. Then $$|x| = x.$$",
        r"We do not assume $x > 0$. Then $$|x| = x.$$",
        r"Whether or not $x > 0$, we have $$|x| = x.$$",
        r"Even if $x > 0$ fails, $$|x| = x.$$",
        r"Unless $x > 0$, we have $$|x| = x.$$",
        r"Let $x$ be real, for example $x = 2$. Then $$x^2 = 2x.$$",
        r"Let $x$ be real; typically $x > 0$. Then $$|x| = x.$$",
        r"Let $X, Y$ be asymptotically independent. Then $$E[XY] = E[X]E[Y].$$",
        r"Let $X > 0$ with high probability. Then $$E[|X|] = E[X].$$",
        r"Let $a_n > 0$ eventually. Then $$|a_1| = a_1.$$",
        r"Suppose at least one of $a, b$ is positive. Then $$|ab| = ab.$$",
        r"Suppose either $a > 0$ or $b > 0$. Then $$|ab| = ab.$$",
        r"Let $z$ have positive real part. Then $$|z| = z.$$",
        r"Suppose $a > 0$, or else $b > 0$. Then $$|ab| = ab.$$",
        r"Suppose $a > 0$ or $b$ is positive. Then $$|a| = a.$$",
        r"Suppose $a$ is positive or $b > 0$. Then $$|b| = b.$$",
        r"Suppose $a>0$, $b>0$ or $c>0$. Then $$|a| = a.$$",
        r"Suppose neither $a > 0$ nor $b > 0$. Then $$|b| = b.$$",
        r"Assume that at least one of the following holds: // - $a > 0$; // - $b > 0$. // Then $$|b| = b.$$",
        r"Suppose that $a > 0$ implies $b > 0$. Then $$|b| = b.$$",
        r"Suppose that $b > 0$ whenever $a$ is large. Then $$|b| = b.$$",
        r"Suppose that $b > 0$ unless $a = 0$. Then $$|b| = b.$$",
        r"Suppose that $b > 0$ iff $a > 0$. Then $$|b| = b.$$",
        r"Suppose $f(x) > 0$ on $[0,1]$. Then $$|f(x)| = f(x).$$",
        r"Suppose $a_k > 0$ for even $k$. Then $$|a_1| = a_1.$$",
        r"Suppose $a_k > 0$ for $k$ odd. Then $$|a_2| = a_2.$$",
        r"Suppose $a_k > 0$ for all but one $k$. Then $$|a_2| = a_2.$$",
        r"Suppose $a_k > 0$ for all sufficiently large $k$. Then $$|a_2| = a_2.$$",
        r"Suppose $a_k > 0$ from some point on. Then $$|a_2| = a_2.$$",
        r"Suppose $a_{ij} = 0$ off the diagonal. Then $$a_{11} = 0.$$",
        r"Suppose $a_{ij} = 0$ $(i \ne j)$. Then $$a_{11} = 0.$$",
        r"Let $x_i = 1$ if the coin lands heads. Then $$x_1 = 1.$$",
        r"Let $X = 1$ with probability $p$. Then $$E[X] = 1.$$",
        r"Let $S$ be the set of all $x$ with $x > 0$. Then $$|x| = x.$$",
        r"Let $N$ be the number of indices $i$ with $a_i > 0$. Then $$|a_1| = a_1.$$",
        r"Let $k$ be the first index with $a_k > 0$. Then $$|a_1| = a_1.$$",
        r"We hope that $x > 0$. Then $$|x| = x.$$",
        r"Previous work assumes $x > 0$. We have $$|x| = x.$$",
        r"One could assume $x > 0$, but we do not. Then $$|x| = x.$$",
        r"Without assuming $x > 0$, we have $$|x| = x.$$",
        r"Let $x > 0$ (resp. $x < 0$). Then $$|x| = x.$$",
        r"Let $x$ be at least $1$ in absolute value. Then $$|x| = x.$$",
        r"Let $X$ have conditional variance $1$. Then $$\operatorname{Var}(X) = 1.$$",
        r"Let $X$ have variance at most $1$. Then $$X \le 1.$$",
        r"Let $x$ be almost an integer. Then $$\lfloor x \rfloor = x.$$",
        r"Let $x$ be a possibly negative number. Then $$|x| = -x.$$",
    ],
)
def test_a_false_step_is_not_proved_from_it(report, text):
    *earlier, step = report(text.replace(" // ", "\n\n")).steps
    undecided = {each.line for each in earlier if each.verdict in ("unproved", "suspect")}
    assert step.verdict != "proved" or undecided & set(step.rests_on)


@pytest.mark.parametrize(
    "text",
    [
        r"Suppose $a > 0$ or $a = 0$. Then $$|a| = a.$$",
        r"Suppose either $a > 0$ or $a = 0$. Then $$|a| = a.$$",
        r"Take for example $x = 2$. Then $$x^2 = 2x.$$",
        r"Suppose $a_k > 0$ for every index $k$. Then $$|a_2| = a_2.$$",
        r"Suppose $a_k > 0$ in what follows. Then $$|a_2| = a_2.$$",
        r"Suppose $X > 0$ with probability one. Then $$E[|X|] = E[X].$$",
        r"Let $x$ be strictly positive. Then $$|x| = x.$$",
        r"Let $X$ be a random variable with mean $m$. Then $$E[2X] = 2m.$$",
        r"Throughout, $0 < g < 1$. Then $$g^2 < g.$$",
    ],
)
def test_a_plain_hypothesis_is_still_used(verdicts, text):
    assert verdicts(text)[-1] == "proved"


@pytest.mark.parametrize(
    "text",
    [
        r"First let $x > 0$. Then $|x| = x$. In general, $$|x| = x.$$",
        r"Suppose first that $x > 0$. Then $|x| = x$. Hence for all real $x$, $$|x| = x.$$",
        r"Let $n = 1$. Then $n^2 = n$. So for every $n$ we have $$n^2 = n.$$",
        r"Let $x = 0$. Then $x^2 = x$ for all $x$.",
    ],
)
def test_a_special_case_does_not_prove_the_general_one(verdicts, text):
    assert verdicts(text)[-1] in ("unproved", "conditional")


@pytest.mark.parametrize(
    "text",
    [
        r"Let $x > 0$. In general, $$|x| = x.$$",
        r"Let $c = 2$. For all $x$ we have $$cx = x + x.$$",
        r"Let $c = 2$. In general, $$cx = x + x.$$",
        r"First let $n = 1$. Then $n^2 = n$. For every $n$ we have $$n^2 \ge 2n - 1.$$",
    ],
)
def test_the_general_case_keeps_the_standing_hypotheses(verdicts, text):
    assert verdicts(text)[-1] == "proved"


@pytest.mark.parametrize("denial", ["It is not true that", "We do not assume", "Suppose it is false that"])
def test_what_the_text_denies_is_not_even_a_need(verdicts, denial):
    assert verdicts(f"{denial} $x > 0$. Then $$|x| = x.$$") == ["unproved"]
