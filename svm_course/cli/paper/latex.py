"""Markdown as LaTeX source, for an exam that is to be edited."""

from markdown_it.tree import SyntaxTreeNode

from svm_course.cli.paper import markdown

_ESCAPES = {c: f"\\{c}" for c in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}
_AROUND = {
    "paragraph": ("", "\n\n"),
    "em": (r"\emph{", "}"),
    "strong": (r"\textbf{", "}"),
    "heading": (r"\paragraph{", "}\n"),
    "bullet_list": ("\\begin{itemize}\n", "\\end{itemize}\n\n"),
    "ordered_list": ("\\begin{enumerate}\n", "\\end{enumerate}\n\n"),
    "list_item": (r"\item ", ""),
    "blockquote": ("\\begin{quote}\n", "\\end{quote}\n\n"),
    "thead": ("", "\\hline\n"),
}
# These environments start a displayed formula by themselves.
_DISPLAYS = (r"\begin{align}", r"\begin{align*}", r"\begin{equation", r"\begin{gather")


def escape(text: str) -> str:
    return "".join(_ESCAPES.get(c, c) for c in text)


def _node(node: SyntaxTreeNode) -> str:
    inner = [_node(child) for child in node.children]
    match node.type:
        case "text" | "html_inline" | "html_block":
            return escape(node.content)
        case "softbreak" | "hardbreak":
            return "\n"
        case "code_inline":
            return rf"\texttt{{{escape(node.content)}}}"
        case "fence" | "code_block":
            return f"\\begin{{verbatim}}\n{node.content}\\end{{verbatim}}\n\n"
        case "tr":
            return " & ".join(inner) + " \\\\\n"
        case "table":
            columns = "l" + "c" * (len(node.children[0].children[0].children) - 1)
            table = f"\\begin{{tabular}}{{{columns}}}\n{''.join(inner)}\\end{{tabular}}"
            return f"\\begin{{center}}\n{table}\n\\end{{center}}\n\n"
    before, after = _AROUND.get(node.type, ("", ""))
    return before + "".join(inner) + after


def _formula(latex: str, displayed: bool) -> str:
    if latex.startswith(_DISPLAYS):
        return latex
    return rf"\[ {latex} \]" if displayed else f"${latex}$"


def source(text: str) -> str:
    """Markdown with formulas, as LaTeX."""
    return markdown.convert(
        text, lambda t: _node(SyntaxTreeNode(markdown.PARSER.parse(t))), _formula
    )


def document(body: str, footer: str, paper: str) -> str:
    return rf"""\documentclass[11pt]{{article}}
\usepackage[{paper}paper, textwidth=172mm, vmargin=22mm]{{geometry}}
\usepackage{{amsmath, amssymb, graphicx, fancyhdr}}
\setlength{{\parindent}}{{0pt}}
\setlength{{\parskip}}{{6pt}}
\setlength{{\emergencystretch}}{{3em}}
\renewcommand{{\arraystretch}}{{1.25}}
\pagestyle{{fancy}}
\fancyhf{{}}
\renewcommand{{\headrulewidth}}{{0pt}}
\fancyfoot[L]{{\footnotesize {escape(footer)}}}
\fancyfoot[R]{{\footnotesize \thepage}}
\raggedbottom

% A question stays on one page. Its arguments are its title and its points.
\newenvironment{{question}}[2]
  {{\par\bigskip\begin{{minipage}}{{\textwidth}}
   \setlength{{\parskip}}{{6pt}}\textbf{{#1}}\hfill #2\par}}
  {{\end{{minipage}}\par}}
\newcommand{{\blank}}[2][19mm]{{\mbox{{#2\ \rule[-2pt]{{#1}}{{0.4pt}}\rule{{0pt}}{{8mm}}}}\quad}}

\begin{{document}}

{body}
\end{{document}}
"""
