"""The Unicode character of each LaTeX command that has one. The reader and the printers share these tables."""

GREEK = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε", "zeta": "ζ", "eta": "η", "theta": "θ",
    "iota": "ι", "kappa": "κ", "lambda": "λ", "mu": "μ", "nu": "ν", "xi": "ξ", "pi": "π", "rho": "ρ", "sigma": "σ",
    "tau": "τ", "upsilon": "υ", "phi": "φ", "chi": "χ", "psi": "ψ", "omega": "ω",
    "Gamma": "Γ", "Delta": "Δ", "Theta": "Θ", "Lambda": "Λ", "Xi": "Ξ", "Pi": "Π", "Sigma": "Σ", "Upsilon": "Υ",
    "Phi": "Φ", "Psi": "Ψ", "Omega": "Ω",
    "varepsilon": "ϵ", "vartheta": "ϑ", "varphi": "ϕ", "varrho": "ϱ", "varsigma": "ς", "varpi": "ϖ",
    "varkappa": "ϰ", "digamma": "ϝ",
    "ell": "ℓ", "hbar": "ℏ",
}  # fmt: skip

ACCENTS = {
    "hat": "\u0302", "tilde": "\u0303", "bar": "\u0304", "dot": "\u0307", "ddot": "\u0308", "check": "\u030c",
    "breve": "\u0306", "vec": "\u20d7", "underline": "\u0332",
}  # fmt: skip

SIGNS = {
    "le": "≤", "ge": "≥", "ne": "≠", "in": "∈", "notin": "∉", "sim": "∼", "approx": "≈", "propto": "∝", "equiv": "≡",
    "triangleq": "≜", "coloneqq": "≔", "to": "→", "leftarrow": "←", "mapsto": "↦", "subset": "⊂", "subseteq": "⊆",
    "supset": "⊃", "supseteq": "⊇", "perp": "⊥", "ll": "≪", "gg": "≫", "prec": "≺", "succ": "≻", "preceq": "⪯",
    "succeq": "⪰", "lesssim": "≲", "gtrsim": "≳",
    "implies": "⇒", "impliedby": "⇐", "iff": "⇔", "land": "∧", "lor": "∨", "neg": "¬", "forall": "∀", "exists": "∃",
    "therefore": "∴", "because": "∵",
    "cdot": "·", "times": "×", "div": "÷", "pm": "±", "mp": "∓", "cup": "∪", "cap": "∩", "setminus": "∖", "circ": "∘",
    "otimes": "⊗", "oplus": "⊕", "odot": "⊙", "bullet": "•", "star": "⋆", "dagger": "†", "top": "⊤", "mid": "∣",
    "sum": "∑", "prod": "∏", "int": "∫", "iint": "∬", "iiint": "∭", "oint": "∮", "bigcup": "⋃", "bigcap": "⋂",
    "partial": "∂", "nabla": "∇", "simeq": "≃", "cong": "≅", "square": "□", "blacksquare": "■",
    "infty": "∞", "emptyset": "∅", "ldots": "…", "cdots": "⋯", "vdots": "⋮", "ddots": "⋱",
    "langle": "⟨", "rangle": "⟩", "lfloor": "⌊", "rfloor": "⌋", "lceil": "⌈", "rceil": "⌉", "|": "‖",
}  # fmt: skip

SUPERSCRIPTS = dict(
    zip("0123456789+-=()abcdefghijklmnoprstuvwxyzT", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀ", strict=True)
)
SUBSCRIPTS = dict(zip("0123456789+-=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True))
