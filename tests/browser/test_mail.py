"""The mail fits a phone, even in a program that drops its style sheet."""

import email
import email.policy
import re

from tests.support import BASE
from tests.support.notes import write_wide_edition

LINES_OF = """cell => {
    const range = document.createRange();
    range.selectNodeContents(cell);
    return range.getClientRects().length;
}"""


def test_the_mail_fits_a_phone(site, new_page):
    write_wide_edition(site)
    out = site.ok("export", "--format", "email", "--edition", "wide", "--base-url", BASE).out
    html = email.message_from_string(out, policy=email.policy.default).get_body(["html"]).get_content()
    with new_page(viewport={"width": 320, "height": 600}) as page:
        page.set_content(re.sub(r"(?s)<style>.*</style>", "", html))
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        assert page.eval_on_selector("pre", "code => code.scrollWidth <= code.clientWidth")
        for words in ("Throughput", "12,345.67"):
            assert page.get_by_text(words, exact=True).evaluate(LINES_OF) == 1
