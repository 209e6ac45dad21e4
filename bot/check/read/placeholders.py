"""Hide what a template or a shell would fill in, so that the text around it can be parsed."""

import re

# A masked placeholder is its own text, moved into Unicode's private use area, where nothing is syntax.
MASKED = "[\ue000-\ue07f]"
_MASK = {code: 0xE000 + code for code in range(128) if chr(code) != "\n"}
_UNMASK = {masked: code for code, masked in _MASK.items()}

_COMMENT = r"\{\{-? ?/\*(?:(?!\{\{-? ?/\*).){0,2000}?\*/ ?-?\}\}"
_ACTION = re.compile(rf"{_COMMENT}|\{{\{{(?:[^{{}}]|\{{\}}){{0,500}}+\}}\}}|\{{%[^%{{}}]{{0,500}}+%\}}", re.S)
_LOGIC = re.compile(r"\{%|\{\{-?\s*(?:(?:if|else|end|with|range|define|fail)\b|/\*|\$\w+ *:?= )")
_BRANCH_IN_LINE = re.compile(r"[^\s}] *\{[{%]-? *el(?:se|if)\b")
_DEFAULT = re.compile(r"""\$\{(\w+):?[-=](["']?)([^{}\n…]{0,2000}?)\2\}""")
_VARIABLE = re.compile(r"\$(?:\{[^{}\n]{1,200}\}|\([^()\n]{1,200}\)|[A-Za-z_]\w*)")


def unmask(text: str) -> str:
    return text if text.isascii() else text.translate(_UNMASK)


def has_placeholder(text: str) -> bool:
    return not text.isascii() and bool(re.search(MASKED, text))


def mask_template(text: str) -> tuple[str, dict[int, str]]:
    """The text on the same lines, and by line (from 0) each action that would write whole lines.

    Logic is dropped, so every branch is read.
    """
    holes: dict[int, str] = {}
    if "{{" not in text and "{%" not in text:
        return text, holes
    pieces, position, line = [], 0, 0
    for action in _ACTION.finditer(text):
        line += text.count("\n", position, action.start())
        before = text[max(0, action.start() - 200) : action.start()].rpartition("\n")[2]
        after = text[action.end() : action.end() + 200].partition("\n")[0]
        alone = not _ACTION.sub("", before + after).strip()
        written = "\n" * action[0].count("\n")
        if _LOGIC.match(action[0]) and (alone or not _BRANCH_IN_LINE.search(before + action[0] + after)):
            pass
        elif alone or written or "nindent" in action[0]:
            holes.setdefault(line, " ".join(action[0].split()))
        else:
            written = action[0].translate(_MASK)
        pieces += [text[position : action.start()], written]
        position, line = action.end(), line + action[0].count("\n")
    return "".join([*pieces, text[position:]]), holes


def mask_variables(text: str) -> str:
    """`${A:-default}` becomes a list of both, so that the default is checked and the variable is reported."""
    if "$" not in text:
        return text
    text = _DEFAULT.sub(lambda match: f"{match[3]},${{{match[1]}:-…}}".lstrip(","), text)
    return _VARIABLE.sub(lambda match: match[0].translate(_MASK), text)
