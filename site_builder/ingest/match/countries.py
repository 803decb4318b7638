"""The countries that a title names. One team's studies of two countries may differ in nothing but a letter."""

import re
from collections.abc import Sequence

# As a title's words are spelt. Those that go by several names, such as the United States, are left out.
_NAMES = """
    afghanistan albania algeria angola argentina armenia australia austria azerbaijan bahrain bangladesh belarus belgium
    belize benin bhutan bolivia bosnia botswana brazil bulgaria burkina burundi cambodia cameroon canada chad chile
    china colombia congo costa_rica croatia cuba cyprus denmark djibouti dominica dominican ecuador egypt eritrea
    estonia ethiopia fiji finland france gabon gambia georgia germany ghana greece greenland guatemala guinea
    guinea_bissau equatorial_guinea new_guinea guyana haiti honduras hungary iceland india indiana indonesia iran iraq
    ireland northern_ireland israel italy jamaica japan jordan kazakhstan kenya korea north_korea kosovo kuwait
    kyrgyzstan laos latvia lebanon lesotho liberia libya lithuania luxembourg madagascar malawi malaysia mali malta
    mauritania mauritius mexico new_mexico moldova monaco mongolia montenegro morocco mozambique namibia nepal
    new_zealand nicaragua niger nigeria norway oman pakistan palestine panama paraguay peru philippines poland portugal
    prussia qatar romania russia rwanda salvador samoa saudi senegal serbia siberia sierra_leone singapore slovakia
    slovenia somalia somaliland south_africa spain sri_lanka sudan south_sudan suriname sweden switzerland syria taiwan
    tajikistan tanzania thailand togo tonga tunisia turkmenistan uganda ukraine uruguay uzbekistan venezuela vietnam
    yemen zambia zimbabwe
""".split()
_WORDS = frozenset(name.rpartition("_")[2] for name in _NAMES)
_NAME = re.compile(rf"\b(?:{'|'.join(sorted(_NAMES, key=len, reverse=True)).replace('_', ' ')})\b")


def countries_in(title: Sequence[str]) -> set[str]:
    return set() if _WORDS.isdisjoint(title) else set(_NAME.findall(" ".join(title)))
