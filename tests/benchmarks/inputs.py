"""Inputs drawn from templates with random constants, so that no two are alike and no cache can help."""

import json
import random
from pathlib import Path

# Each template is given three numbers from 2 to 99, and `s`, which is 0 for the true claim and 1 for a false twin.
SCALAR = [
    lambda a, b, c, s: ([], rf"({a}x + {b}y)^2 = {a * a}x^2 + {2 * a * b + s}xy + {b * b}y^2"),
    lambda a, b, c, s: ([], rf"{a * a}x^2 + {b * b}y^2 \ge {2 * a * b + s}xy"),
    lambda a, b, c, s: (["x > 0"], rf"{a * a}x + \frac{{{b * b}}}{{x}} \ge {2 * a * b + s}"),
    lambda a, b, c, s: (["0 < p", "p < 1"], rf"{4 * a}p(1-p) + {b} \le {a + b - s}"),
    lambda a, b, c, s: ([], rf"|{a}x - {b}y| \le {a}|x - z| + |{a}z {'-+'[s]} {b}y|"),
    lambda a, b, c, s: (["x > 0", "y > 0"], rf"\sqrt{{{a}x + {b}y}} {'<>'[s]} \sqrt{{{a}x}} + \sqrt{{{b}y}}"),
    lambda a, b, c, s: ([], rf"{b} e^{{{a}x}} \ge {b} + {a * b + s}x"),
    lambda a, b, c, s: (["x > 0"], rf"\log({a}x) + {c} \le {a}x + {c - 1 - s}"),
    lambda a, b, c, s: (["x > 0"], rf"\frac{{{a}}}{{x}} - \frac{{{a}}}{{x+{b}}} = \frac{{{a * b + s}}}{{x(x+{b})}}"),
    lambda a, b, c, s: (["0 < r", "r < 1", "t > 0"], rf"\frac{{{a}t}}{{1 + {b}rt}} {'<>'[s]} {a}t + {c}r"),
]
RANDOM = [r"X, Y \text{ are random variables}"]
STRUCTURED = [
    lambda a, b, c, s: ([r"n \ge 1"], rf"\sum_{{i=1}}^n ({2 * a}i + {b}) = {a}n(n+1) + {b + s}n"),
    lambda a, b, c, s: ([], rf"\max_i ({a}u_i + {b}v_i) {['<=', '>='][s]} {a}\max_i u_i + {b}\max_i v_i"),
    lambda a, b, c, s: (RANDOM, rf"\operatorname{{Var}}({a}X + {b}) = {a * a + s}\operatorname{{Var}}(X)"),
    lambda a, b, c, s: (RANDOM, rf"E[({a}X - {b}Y)^2] \le {(2 - s) * a * a}E[X^2] + {(2 - s) * b * b}E[Y^2]"),
    lambda a, b, c, s: (
        [r"x, y \in \mathbb{R}^n"],
        rf"\|{a}x + {b}y\|_\infty \le {a - s}\|x\|_\infty + {b}\|y\|_\infty",
    ),
    lambda a, b, c, s: (
        [rf"u_{{k+1}} \le \frac{{u_k}}{{{a}}} + {b}", r"u_0 \le 0"],
        rf"u_k \le \frac{{{a * b}}}{{{a - 1 + s}}}",
    ),
]


def claims(templates: list, count: int, draw: random.Random) -> list[dict]:
    cases = []
    for n in range(count):
        slip = draw.randrange(2)
        given, claim = templates[n % len(templates)](*(draw.randint(2, 99) for _ in range(3)), slip)
        cases.append({"id": str(n), "given": given, "claim": claim, "truth": not slip})
    return cases


def write_claims(path: Path, cases: list[dict]) -> Path:
    path.write_text("".join(json.dumps(case) + "\n" for case in cases), encoding="utf-8")
    return path


def _sections(steps: int, draw: random.Random) -> list[tuple[str, str]]:
    """Prose and an aligned chain of four steps, of which one in twenty has a slip."""
    sections = []
    for n in range(steps // 4):
        a, b, slip = draw.randint(2, 999), draw.randint(2, 999), int(draw.random() < 0.2)
        if n % 2:
            prose = r"Let $x > 0$ and let $y > 0$. Then"
            rows = [
                rf"({a}x + {b}y)^2 &= {a * a}x^2 + {2 * a * b}xy + {b * b}y^2",
                rf"&= ({a}x - {b}y)^2 + {4 * a * b + slip}xy",
                rf"&\ge {4 * a * b}xy",
                rf"&> \frac{{{4 * a * b}xy}}{{1 + x}}",
            ]
        else:
            prose = r"Let $n \ge 1$ be an integer and let $w_1, \ldots, w_n$ be real numbers. Then"
            total = r"\sum_{j=1}^n"
            rows = [
                rf"{total} ({a}w_j + {b})^2 &= {total} ({a * a}w_j^2 + {2 * a * b}w_j + {b * b})",
                rf"&= {a * a}{total} w_j^2 + {2 * a * b + slip}{total} w_j + {b * b}n",
                rf"&\ge {2 * a * b + slip}{total} w_j + {b * b}n",
                rf"&\ge {2 * a * b + slip}{total} w_j + {b * b}",
            ]
        sections.append((prose, "\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}"))
    return sections


def write_document(path: Path, steps: int, draw: random.Random) -> Path:
    """In the format that the suffix names."""
    sections = list(enumerate(_sections(steps, draw), 1))
    if path.suffix == ".tex":
        body = "".join(f"\\section{{Part {n}}}\n{prose}\n\\[\n{chain}\n\\]\n" for n, (prose, chain) in sections)
        text = f"\\documentclass{{article}}\n\\begin{{document}}\n{body}\\end{{document}}\n"
    else:
        parts = [f"## Part {n}\n\n{prose}\n\n$$\n{chain}\n$$\n\n" for n, (prose, chain) in sections]
        cells = [{"cell_type": "markdown", "metadata": {}, "source": part.splitlines(True)} for part in parts]
        text = json.dumps({"cells": cells, "nbformat": 4}, indent=1) if path.suffix == ".ipynb" else "".join(parts)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


ASSIGNMENT = r"""
title = "Benchmark"
[p1]
points = 10
goal = 'x^2 + y^2 \ge 2xy'
[p2]
points = 10
given = ['t > 0']
goal = 't + \frac{4}{t} \ge 4'
[p3]
points = 10
given = ['X \text{ is a random variable}']
goal = 'E[X]^2 \le E[X^2]'
[p4]
points = 10
goal = '\max_i (u_i + v_i) \le \max_i u_i + \max_i v_i'
"""


def write_class(folder: Path, students: int, draw: random.Random) -> tuple[Path, Path]:
    """The assignment, and a folder of answers that all differ in their formulas. One in five has a slip."""
    (folder / "submissions").mkdir(parents=True)
    for student in range(students):
        k = student + 2
        slips = [int(draw.random() < 0.2) for _ in range(4)]
        answers = [
            [rf"0 \le {k}(x - y)^2 = {k}x^2 - {2 * k + slips[0]}xy + {k}y^2", r"x^2 + y^2 \ge 2xy"],
            [
                rf"t + \frac{{4}}{{t}} - 4 = \frac{{{k}t^2 - {4 * k}t + {4 * k + slips[1]}}}{{{k}t}}"
                r" = \frac{(t-2)^2}{t} \ge 0",
                r"t + \frac{4}{t} \ge 4",
            ],
            [
                rf"0 \le E[{k}(X - E[X])^2] = E[{k}X^2 - {2 * k}X E[X] + {k}E[X]^2]"
                rf" = {k}E[X^2] - {k + slips[2]}E[X]^2",
                r"E[X]^2 \le E[X^2]",
            ],
            [
                rf"{k}u_i + {k}v_i \le {k}\max_j u_j + {k}v_i \le {k}\max_j u_j + {k - slips[3]}\max_j v_j"
                r"$$ so $$u_i + v_i \le \max_j u_j + \max_j v_j",
                r"\max_i (u_i + v_i) \le \max_i u_i + \max_i v_i",
            ],
        ]
        own = folder / "submissions" / f"s{student:04}"
        own.mkdir()
        for number, (work, goal) in enumerate(answers, 1):
            (own / f"p{number}.md").write_text(f"We have\n$$ {work} $$\nHence\n$$ {goal} $$\n", encoding="utf-8")
    (folder / "assignment.toml").write_text(ASSIGNMENT, encoding="utf-8")
    return folder / "assignment.toml", folder / "submissions"
