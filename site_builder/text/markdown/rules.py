"""What the owner may write beyond CommonMark: formulas, `[[slug]]`, footnotes and task lists."""

import re
from collections.abc import Callable
from functools import partial

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.footnote.index import footnote_ref

from site_builder.text import formulas
from site_builder.text.formulas import split_maths
from site_builder.text.markdown.code import replaced_outside_code
from site_builder.text.markdown.syntax import FOOTNOTE_MARK, WIKI_LINK, basic_parser, text_and_width

_TASK = re.compile(r"\[(?P<mark>[ xX])\]\s+")
_BLOCK_FORMULA = re.compile(f"{formulas.DOUBLE_DOLLARS}|{formulas.BRACKETS}|{formulas.ENVIRONMENT}", re.VERBOSE)
_MARGIN = re.compile(r"[ \t>]*")
_BLANK_LINE = re.compile(r"\n[ \t>]*\n")
_TABLE_RULE = re.compile(r"-:? *\||\| *:?-")
# Noncharacters, which hide a formula from the rules for blocks and are taken out again.
_LINE_GUARD, _BAR = "\ufdd0", "\ufdd1"


def add_to(parser: MarkdownIt) -> None:
    parser.options["store_labels"] = True
    footnote_plugin(parser, inline=False)
    parser.core.ruler.before("block", "hide_formulas", _hide_formulas)
    parser.core.ruler.after("block", "show_formulas", _show_formulas)
    parser.core.ruler.after("show_formulas", "tasks", _tasks)
    parser.inline.ruler.at("maths", _maths)
    parser.inline.ruler.at("footnote_ref", _footnote_mark)
    parser.inline.ruler.before("link", "wiki_link", partial(_with_offset, _wiki_link))
    parser.inline.ruler.at("link", partial(_with_offset, rules_inline.link))
    parser.inline.ruler.at("image", partial(_with_offset, rules_inline.image))


def _hide_formulas(state: StateCore) -> None:
    """Within a formula, a line that starts with - is no bullet, and | parts no cells."""
    if "\n" in state.src and ("$$" in state.src or "\\" in state.src):
        state.src = replaced_outside_code(_BLOCK_FORMULA, _with_guarded_lines, state.src, basic_parser)
    if "$" in state.src and _TABLE_RULE.search(state.src):
        state.src = "\n".join(map(_with_hidden_bars, state.src.split("\n")))


def _with_guarded_lines(found: re.Match[str]) -> str:
    if "\n" not in found[0] or not formulas.is_typed_formula(found):
        return found[0]
    first, *others = found[0].split("\n")
    before = found.string[found.string.rfind("\n", 0, found.start()) + 1 : found.start()]
    margin = _MARGIN.match(before)
    is_block = _MARGIN.fullmatch(before) and first.strip() in ("$$", "\\[") and others[-1].strip(" >") in ("$$", "\\]")
    if _BLANK_LINE.search(found[0]) and not is_block:
        return found[0]
    quotes = margin[0].count(">") if margin else 0
    line_start = re.compile(rf"(?:[ \t]*>){{0,{quotes}}}[ \t]*")
    return "\n".join((first, *(line_start.sub(rf"\g<0>{_LINE_GUARD}", line, count=1) for line in others)))


def _with_hidden_bars(line: str) -> str:
    """In `| cost ($) | n_k ($) |` and `| 5$ | n_k | 6$ |`, what stands between the dollars is no formula."""
    return "".join(
        prose + (formula if formula.startswith(("$)", "$]", "$ ")) else formula.replace("|", _BAR))
        for prose, formula in split_maths(line)
    )


def _show_formulas(state: StateCore) -> None:
    for token in state.tokens:
        token.content = token.content.replace(_LINE_GUARD, "").replace(_BAR, "|")


def _tasks(state: StateCore) -> None:
    """An item that starts with `[ ]` or `[x]` gets a class, and its words get `is_done`."""
    for item, opening, words in zip(state.tokens, state.tokens[1:], state.tokens[2:], strict=False):
        if (item.type, opening.type) == ("list_item_open", "paragraph_open") and (task := _TASK.match(words.content)):
            item.attrSet("class", "task")
            words.content = words.content[task.end() :]
            words.meta["is_done"] = task["mark"] != " "


def _maths(state: StateInline, silent: bool) -> bool:
    formula = formulas.typed_at(state.src, state.pos, state.posMax) if state.src[state.pos] in "$\\" else ""
    if formula and not silent:
        state.push("maths", "", 0).content = formula
    state.pos += len(formula)
    return bool(formula)


def _footnote_mark(state: StateInline, silent: bool) -> bool:
    """By itself, the plugin would read to the end of the line for each `[^` that is never closed."""
    return bool(FOOTNOTE_MARK.match(state.src, state.pos, state.posMax)) and footnote_ref(state, silent)


def _wiki_link(state: StateInline, silent: bool) -> bool:
    found = WIKI_LINK.match(state.src, state.pos, state.posMax)
    if not found or silent:  # Left to the rule for links when it looks for the end of its text.
        return False
    token = state.push("wiki_image" if found["is_image"] else "wiki_link", "", 0)
    text, width = text_and_width(found)
    token.content, token.markup = text or found["name"].strip(), found[0]
    token.meta = {"name": found["name"].strip(), "has_text": bool(text), "width": width}
    state.pos = found.end()
    return True


def _with_offset(rule: Callable[[StateInline, bool], bool], state: StateInline, silent: bool) -> bool:
    """Run a rule, and note where in its paragraph the link starts, for the line in a warning."""
    start, count = state.pos, len(state.tokens)
    if not rule(state, silent):
        return False
    made: list[Token] = [token for token in state.tokens[count : count + 2] if token.type != "text"]
    if made:
        made[0].meta["offset"] = start
    return True
