"""The default domain and role at each place of a page, which every rule and feature shares."""

import pytest

from doc_lsp.text import Position


def test_the_default_role_holds_until_it_is_reset(box):
    box.conf("default_role = 'code'")
    page = box.open("One\n\n.. default-role:: any\n\nTwo\n\n.. default-role::\n\nThree\n")[1]
    assert [page.context_at(Position(line, 0)).role.name for line in (0, 4, 8)] == ["code", "any", ""]


@pytest.mark.sphinx
def test_an_included_file_sets_the_domain_for_what_follows_it_only(box):
    box.write({"docs/part.inc": ".. default-domain:: c\n"})
    box.check("""
        :macro:`EARLY`
         ^^^^^ unknown-role

        .. include:: part.inc

        :macro:`LATE` and :func:`kitchen.toast`
    """)
    assert [line.split(": ")[0] for line in box.sphinx()] == ["docs/index.rst:1"]
