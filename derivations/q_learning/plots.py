"""Pictures of a simulation, and of where the slides' rate of contraction fails."""

from io import BytesIO
from pathlib import Path
from typing import cast

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from proofcheck.reports import files

from .simulation import Simulation

# Okabe and Ito's colours, which stay apart for colour-blind readers. Line styles differ too.
_BLUE, _ORANGE, _RED, _GREEN = "#0072B2", "#E69F00", "#D55E00", "#009E73"
_BOUND_STYLES = ((_RED, ":"), (_ORANGE, "--"), (_GREEN, "-."))

_MAKER = "proofcheck simulate"
_UNSIGNED_PNG = bytes.fromhex(
    "89504e470d0a1a0a 0000000d49484452 00000483000001e4 0806000000adc2efb2 0000000970485973 000010eb000010eb01"
)
"""How a PNG from release 0.1.0 starts, which names no maker: 1155 by 484 at 110 dpi, with no text before that."""


def _is_plot(path: Path) -> bool:
    signed = files.holds(path, b"\x89PNG", f"Software\0{_MAKER}".encode())
    return signed or files.holds(path, _UNSIGNED_PNG) or files.holds(path, b"<?xml", b"Simulated: mean of ")


PLOT = files.kind("a plot from proofcheck simulate", _is_plot)


def picture(simulation: Simulation, kind: str = "png") -> bytes:
    """Both plots side by side, as PNG or SVG."""
    figure = Figure(figsize=(10.5, 4.4), layout="constrained")
    errors, region = figure.subplots(1, 2, width_ratios=(1.7, 1))
    _plot_errors(errors, simulation)
    _plot_region(region, float(simulation.learner.mdp.alpha), float(simulation.learner.beta))
    image = BytesIO()
    # Without a fixed salt and date, each SVG of the same run would differ.
    with matplotlib.rc_context({"svg.hashsalt": "proofcheck"}):
        figure.savefig(image, format=kind, dpi=110, metadata={"Date": None} if kind == "svg" else {"Software": _MAKER})
    return image.getvalue()


def panels(simulation: Simulation) -> tuple[bytes, bytes]:
    """The same two plots apart, as PNG, each small enough for its lettering to be read on a phone."""
    images = BytesIO(), BytesIO()
    errors, region = (Figure(figsize=(4.2, 4.2), layout="constrained").subplots() for _ in images)
    _plot_errors(errors, simulation)
    errors.set_title("")
    errors.legend(fontsize="small", loc="upper center", bbox_to_anchor=(0.42, -0.18), frameon=False)
    _plot_region(region, float(simulation.learner.mdp.alpha), float(simulation.learner.beta))
    for axes, image in zip((errors, region), images, strict=True):
        cast(Figure, axes.figure).savefig(image, format="png", dpi=200)
    return images[0].getvalue(), images[1].getvalue()


def _plot_errors(axes: Axes, simulation: Simulation) -> None:
    steps, curve = simulation.sampled_steps, simulation.curve
    mean = curve.mean[steps]
    axes.fill_between(steps, curve.lower[steps], curve.upper[steps], color=_BLUE, alpha=0.25, linewidth=0)
    axes.plot(steps, mean, color=_BLUE, label=f"Simulated: mean of {curve.runs:,} runs, 95% band")
    for bound, (colour, dashes) in zip(simulation.bounds, _BOUND_STYLES, strict=True):
        axes.plot(steps, bound.values, color=colour, linestyle=dashes, label=bound.label)
    if mean.any():
        # A diverging bound, or an error that falls to nothing, must not squeeze the rest flat.
        shown = np.concatenate([mean, *(bound.values for bound in simulation.bounds)])
        top = 30 * max(mean.max(), simulation.bounds[-1].values.max())
        axes.set_ylim(max(shown[shown > 0].min() / 3, top * 1e-14), top)
        axes.set_yscale("log")
    axes.set(xlabel="updates $k$", ylabel=r"$E\,\|Q_k - Q^*\|_\infty^2$", xlim=(0, steps[-1]))
    axes.set_title(simulation.setting, fontsize="medium")
    axes.legend(fontsize="small", loc="best")
    axes.grid(alpha=0.25)


def _plot_region(axes: Axes, alpha: float, beta: float) -> None:
    alphas, betas = np.meshgrid(*[np.linspace(0, 1, 201)] * 2)
    # The coefficient minus the slides' bound on it, divided by beta so that the sign survives at beta = 0.
    excess = 2 * alphas - 1 - alphas * betas * (2 - alphas)
    axes.contourf(alphas, betas, excess, levels=[0, 2], colors=[_RED], alpha=0.3)
    axes.contour(alphas, betas, excess, levels=[0], colors=[_RED])
    axes.text(0.27, 0.5, "holds", ha="center")
    axes.text(0.83, 0.27, "fails\n" + r"$\beta < \frac{2\alpha - 1}{\alpha(2 - \alpha)}$", ha="center")
    axes.plot(alpha, beta, "o", color=_BLUE, clip_on=False, label="this run")
    axes.set(xlabel=r"discount $\alpha$", ylabel=r"step size $\beta$", xlim=(0, 1), ylim=(0, 1))
    axes.set_title(r"Line 120: $(1 - \beta + \alpha\beta)^2 \leq 1 - \beta + \beta^2$", fontsize="medium")
    axes.legend(fontsize="small", loc="upper left")
