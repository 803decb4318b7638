"""Joining the search's modules into one file changes none of their strings."""

import pytest
from pygments.lexers import JavascriptLexer
from pygments.token import String

from site_builder.site.search.scripts import ENTRY_POINTS, joined, modules_of
from tests.support import REPOSITORY

STATIC = REPOSITORY / "static"


def strings_in(code):
    """An independent lexer finds them, regular expressions too."""
    return [text for kind, text in JavascriptLexer().get_tokens(code) if kind in String]


@pytest.mark.parametrize("entry", ENTRY_POINTS)
def test_every_string_of_the_theme_comes_through(entry):
    modules = modules_of(entry, STATIC)
    assert len(modules) > 1
    for module in modules:
        in_source = strings_in((STATIC / module.path).read_text("utf-8"))
        after_imports = in_source[len(module.imports) :]
        assert strings_in("\n".join(module.code)) == after_imports, module.path


@pytest.mark.parametrize(
    "line",
    [
        'const glob = "papers/**/index.html /** and */ more";',
        'const prose = "first, // second";',
        """const example = 'import { a } from "./a.js";';""",
        "const lines = `one  \n    two`;",
    ],
)
def test_a_string_that_looks_like_syntax_is_left_alone(tmp_path, line):
    (tmp_path / "part.js").write_text(f"// A remark.\n/**\n * Another remark.\n */\n{line}\nexport const one = 1;\n")
    (tmp_path / "entry.js").write_text('import {\n  one as first,\n} from "./part.js";\n')
    code = joined(modules_of("entry.js", tmp_path))
    assert line in code and "one: first" in code and "remark" not in code
