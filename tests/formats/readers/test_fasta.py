import gzip

import pytest
from files_support import column, notes, opened, refusal, saved


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_case_wrapping_comments_and_repeated_names(line_end, tmp_path):
    text = "\n;old comment\n>a first\nacg\nT-n\n\n>b\n1 ACG TAC\n>b\nAAAAAA".replace("\n", line_end)
    dataset = opened(saved(tmp_path, gzip.compress(text.encode()), "any.name"))
    assert (dataset.kind, dataset.sequences.alphabet, dataset.names) == (
        "sequences",
        "dna",
        ("id",),
    )
    assert dataset.sequences.letters == (b"ACGT-N", b"ACGTAC", b"AAAAAA")
    assert (column(dataset, "id"), dataset.sequences.titles[0]) == (["a", "b", "b"], "a first")
    assert "repeat" in notes(dataset)


def test_whole_titles_are_ids_when_first_words_do_not_differ():
    assert column(opened(">Sample 1\nAC\n>Sample 2\nAG\n"), "id") == ["Sample 1", "Sample 2"]


@pytest.mark.parametrize(
    ("letters", "alphabet"),
    [("ACGUACGU", "dna"), ("ACGTRYACGTKM", "dna"), ("NNNN", "dna"), ("MKVLAAGE*", "protein")],
)
def test_alphabet_is_detected_and_can_be_overruled(letters, alphabet):
    assert opened(f">a\n{letters}\n").sequences.alphabet == alphabet
    assert opened(f">a\n{letters}\n", kind="protein").sequences.alphabet == "protein"


def test_sequences_longer_than_a_block():
    long = b"ACGT" * 400_000
    dataset = opened(b">a\n" + long + b"\n>b\n" + b"ACGTACGT\n" * 200_000)
    assert dataset.sequences.letters == (long, long)


def test_stray_character_names_its_sequence():
    assert "“b”" in str(refusal(">a\nAC\n>b\nA%C\n"))


def test_table_that_starts_with_a_limit_is_no_fasta():
    assert opened(">500,2\n3,4\n5,6\n").kind == "table"
