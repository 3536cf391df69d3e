"""The names that src/documents/markup/ looks up. They are the same for every model."""

from functools import cache
from html.entities import name2codepoint

import numpy as np

from wordclf_fast._native.tables import MarkupTable
from wordclf_fast.model.stages.text import as_numbers

NAME_BYTES = 8  # the kernel compares only so much of a name, as one number

# LaTeX commands that need no braces. Any other backslash before a word may be a misread letter.
BARE_COMMANDS = (
    "item noindent indent par newline newpage clearpage linebreak pagebreak smallskip medskip "
    "bigskip hfill vfill quad qquad centering maketitle tableofcontents appendix hline toprule "
    "midrule bottomrule it bf em rm sc sf sl tt bfseries itshape tiny small footnotesize "
    "normalsize large Large LARGE huge Huge ldots dots cdots LaTeX TeX today protect relax def let "
    "left right big Big cdot circ times to rightarrow leftarrow mapsto in subset cup cap leq geq "
    "le ge neq approx sim equiv pm sum prod int infty partial nabla log exp alpha beta gamma delta "
    "epsilon theta lambda mu pi rho sigma tau phi psi omega Gamma Delta Sigma Omega qed"
)
# Those whose argument is a key, a file or a length, and so no prose.
KEYED_COMMANDS = (
    "begin end label ref eqref pageref autoref cref Cref cite citep citet citealp citeauthor "
    "citeyear nocite parencite textcite bibitem bibliography url href hyperref input include "
    "includegraphics usepackage documentclass newcommand renewcommand newtheorem setlength "
    "setcounter pagestyle vspace hspace color textcolor texttt index frac sqrt mathbb mathbf "
    "mathcal mathrm"
)
# Environments that hold no prose.
OPAQUE_ENVIRONMENTS = (
    "equation align alignat eqnarray gather multline displaymath math verbatim Verbatim lstlisting "
    "minted tikzpicture tikzcd"
)
ENTITIES = name2codepoint | {"apos": ord("'")}  # those of HTML 4 and XML


@cache
def markup_table() -> MarkupTable:
    lists = (BARE_COMMANDS, KEYED_COMMANDS, OPAQUE_ENVIRONMENTS, " ".join(ENTITIES))
    bare, keyed, opaque, entities = (
        as_numbers(" ".join(name[:NAME_BYTES] for name in names.split())) for names in lists
    )
    return MarkupTable(bare, keyed, opaque, entities, np.array([*ENTITIES.values()], np.uint32))
