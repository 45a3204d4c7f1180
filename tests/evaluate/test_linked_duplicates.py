"""Issues that people linked as duplicates form groups."""

from hypothesis import given
from hypothesis import strategies as st

from triage.evaluate.linked_duplicates import LinkedDuplicates


@given(st.dictionaries(st.integers(1, 8), st.integers(1, 9)))
def test_linked_issues_share_a_group_even_in_a_circle(originals):
    links = LinkedDuplicates(originals)
    assert all(links.linked(number, original) for number, original in originals.items())
    assert all(links.group(number) == number for number in range(1, 10) if number not in originals)


def test_only_a_chain_of_links_joins_two_issues():
    links = LinkedDuplicates({3: 2, 2: 1, 5: 4})
    assert links.linked(3, 1)
    assert not links.linked(3, 5)
    assert not links.linked(3, None)
