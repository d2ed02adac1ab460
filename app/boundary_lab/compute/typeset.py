"""Mathematics as SVG."""

from functools import lru_cache

EM = 16  # pixels


@lru_cache(maxsize=256)
def formula_svg(latex: str, display: bool = False) -> bytes:
    """Black glyph outlines on the baseline y = 0. Empty if the LaTeX cannot be read."""
    from ziamath.config import config
    from ziamath.zmath import Latex

    config.svg2 = False  # Qt does not understand SVG 2's symbols
    try:
        return str(Latex(latex, size=EM, inline=not display).svg()).encode()
    except Exception:  # the parser's errors share no base class
        return b""
