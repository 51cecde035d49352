"""Rewrite a page's links for a copy of the course, so that none is dead."""

import posixpath
import re
import unicodedata
from collections.abc import Mapping
from urllib.parse import quote, unquote

# What only looks like a link comes first, so that it is skipped. A path with a colon is an address.
LINK = re.compile(
    r"""
      ```.*?``` | `[^`\n]*` | \$\$.*?\$\$ | \$[^$\n]*\$
    | !?\[(?P<text>[^][]*)\]\((?P<inline><[^<>:#\n]+>|[^\s()<>:#]+)(?:\#[^\s)]*)?(?:\ "[^"]*")?\)
    | \ (?:src|href)=["'](?P<attribute>[^"':#]+)(?:\#[^"']*)?["']
    | ^\[[^][^][^][]*\]:\ +(?P<definition>[^\s:#]+\.\w+)(?:\#\S*)?$
    """,
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)


def target(link: re.Match[str], page: str) -> str | None:
    """The file that a link on this page leads to, or None if the match is code or mathematics."""
    if not link.lastgroup:
        return None
    path = unicodedata.normalize("NFC", unquote(link[link.lastgroup].strip("<>")))
    return posixpath.normpath(posixpath.join(posixpath.dirname(page), path))


def targets(markdown: str, page: str) -> list[str]:
    """The files that a page links to."""
    return [file for link in LINK.finditer(markdown) if (file := target(link, page))]


def address(place: str, start: str) -> str:
    """How a page at the place `start` refers to another place."""
    return quote(posixpath.relpath(f"/{place}", posixpath.dirname(f"/{start}")))


def relinked(markdown: str, page: str, places: Mapping[str, str]) -> str:
    """A page whose links lead to the files' new places. A link to any other file becomes its text.

    `places` gives the new path of each file that is copied, this page included.
    """

    def rewritten(link: re.Match[str]) -> str:
        if not (file := target(link, page)):
            return link[0]
        if file not in places:
            return link["text"] or ""
        start, end = link.span(link.lastgroup or 0)
        new = address(places[file], places[page])
        return markdown[link.start() : start] + new + markdown[end : link.end()]

    return LINK.sub(rewritten, markdown)


def as_text(words: str) -> str:
    """Words that Markdown shows as they are."""
    return re.sub(r"([][\\`*_<>&$|#~])", r"\\\1", words)
