import pytest
from installed import install


@pytest.mark.sphinx
def test_cards_buttons_and_badges_are_links(box):
    install(box, "sphinx_design")
    found = box.check(
        """
        .. _top:

        Home
        ====

        .. card:: Sound
           :link: top
           :link-type: ref

        .. card:: An address
           :link: other.html

        .. card:: Dead
           :link: indx
                  ^^^^ unresolved-reference
           :link-type: doc

        .. button-ref:: tpo
                        ^^^ unresolved-reference

        :bdg-ref-primary:`Home <index>` :bdg-ref:`nowhere`
                                                  ^^^^^^^ unresolved-reference
        """
    )
    assert found[0].suggestions == ("index",)
    warnings = box.sphinx()
    assert len(warnings) == 3
    assert all(name in line for name, line in zip(("indx", "tpo", "nowhere"), warnings, strict=True))
