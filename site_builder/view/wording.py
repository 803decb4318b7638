"""What is said about a paper in the site's language: its standing, a guessed date, and why it is in a topic."""

from functools import lru_cache

from site_builder.biblio.tex.plain import readable
from site_builder.model.fields import Facts
from site_builder.model.own_fields import YES, OwnType
from site_builder.model.paper import Cause, Reason
from site_builder.store.settings.language import Language


def standing(facts: Facts, language: Language) -> str:
    """Return "Retracted", "Withdrawn", or "" for a paper that stands."""
    if facts.retracted:
        return language.gettext("Retracted")
    return language.gettext("Withdrawn") if facts.withdrawn else ""


def own_value(type: OwnType, value: str, language: Language) -> str:
    match type:
        case OwnType.NUMBER:
            return language.decimal(value)
        case OwnType.FLAG:
            return language.gettext("Yes") if value == YES else language.gettext("No")
        case OwnType.DATE:
            day, _, time = value.partition(" ")
            return f"{language.date(day)}, {time}" if time else language.date(day)
    return value


def marked_title(facts: Facts, language: Language) -> str:
    """Put the standing before the title, for a place that has room only for plain text."""
    title = readable(facts.title)
    return f"[{standing(facts, language)}] {title}" if facts.standing else title


def voice(author: str, language: Language) -> str:
    """Return what heads a note that is not signed."""
    return language.gettext("Note from %(author)s", author=author) if author else language.gettext("Editor’s note")


def hedged(date: str, facts: Facts, language: Language) -> str:
    """Add a remark to `date`, which is any spelling of the date of these facts, if its year is a guess."""
    return language.gettext("%(date)s (year guessed)", date=date) if date and facts.date_inferred else date


@lru_cache(maxsize=4096)
def why_here(language: Language, reason: Reason) -> str:
    return language.gettext("Why here: %(reason)s", reason=_in_words(language, reason))


def _in_words(language: Language, reason: Reason) -> str:
    match reason.cause:
        case Cause.CATEGORY:
            return language.gettext("filed under %(category)s", category=reason.names[0])
        case Cause.TAG:
            return language.gettext("tagged “%(tag)s” by its source", tag=reason.names[0])
        case Cause.OWNER:
            return language.gettext("chosen by the editor")
        case Cause.SUBTOPIC:
            return language.gettext("it is in %(topic)s", topic=reason.names[0])
        case Cause.EXAMPLE:
            return language.gettext("an example chosen by the editor")
        case Cause.LIKENESS:
            return language.gettext("like “%(title)s”", title=reason.names[0])
    text = _phrases_in_section(language, reason)
    if reason.times:
        text = language.ngettext("%(reason)s, %(num)s time", "%(reason)s, %(num)s times", reason.times, reason=text)
    return language.gettext("the nearest topic, by %(reason)s", reason=text) if reason.is_last_resort else text


def _phrases_in_section(language: Language, reason: Reason) -> str:
    if len(reason.names) > 1:
        phrases = language.gettext("“%(first)s” and “%(second)s”", first=reason.names[0], second=reason.names[1])
    else:
        phrases = language.gettext("“%(words)s”", words=reason.names[0])
    if reason.cause == Cause.TITLE:
        return language.gettext("%(phrases)s in the title", phrases=phrases)
    if reason.cause == Cause.ABSTRACT:
        return language.gettext("%(phrases)s in the abstract", phrases=phrases)
    return language.gettext("%(phrases)s in the keywords", phrases=phrases)
