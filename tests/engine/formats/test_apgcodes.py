"""Apgcodes, alone and in lists."""

import pytest

from drawings import BLOCK, drawn
from lifecore import Pattern, PatternError, analyze, formats

CENSUS = '"apgcode","occurrences"\n"xs4_33","31"\n"yl144_1_16_afb5","2"\n"xp2_7","29"\n'


@pytest.mark.parametrize(
    "code",
    [
        "xq4_153",
        "xp2_31a08zy0123cko",
        "xp30_w33z8kqrqk8zzzx33",
        "xp46_033y133zzzckgsxsgkczz0cc",
        "xs8_33yzy033",
    ],
)
def test_a_code_is_read_and_written_again(code):
    pattern = Pattern.from_apgcode(code)
    assert analyze(pattern).apgcode == code
    assert formats.read(code).pattern == formats.read(f" {code.upper()}\n").pattern == pattern


def test_where_the_cells_go():
    assert Pattern.from_apgcode("xq4_153") == drawn("OOO ..O .O.")
    assert Pattern.from_apgcode("xs2_yz1zzg").cells.tolist() == [[39, 0], [0, 14]]
    assert Pattern.from_apgcode("xs0_0").population == 0


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("ov_p2", "too large for a code"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "grows"),
        ("zz_LINEAR", "could not classify"),
        ("PATHOLOGICAL", "could not classify"),
        ("methuselah_25k", "kind of soup"),
        ("xs4_3", "holds 2 cells, not 4"),
        ("xs4_", "cut off"),
        ("xp2_7y", "cut off"),
        ("xp2_7é", "misspelt"),
        ("xp0_7", "no period"),
        ("xq4_0z0", "no cells"),
        ("xq4_33_11", "more states"),
        pytest.param(f"xs{'9' * 5000}_33", "not an apgcode", id="digits"),
        pytest.param(f"xp2_{'yz' * 60_000}7", "past the limit", id="long"),
    ],
)
def test_a_code_without_its_cells_is_refused(code, cause):
    for read in (Pattern.from_apgcode, formats.read):
        with pytest.raises(PatternError, match=cause) as raised:
            read(code)
        assert not isinstance(raised.value, formats.NotAPatternError)
        assert len(str(raised.value)) < 200


@pytest.mark.parametrize(
    "text",
    [
        CENSUS,
        "\ufeff" + CENSUS.replace("\n", "\r\n"),
        "# Finds\nxs4_33 31\nyl144_1_16_afb5\t2\n\n! rare\n  xp2_7",
        "apgcode\nxs4_33\nyl144_1_16_afb5\nxp2_7;29\n\n",
    ],
)
def test_a_list_has_a_pattern_or_an_error_for_each_line(text):
    block, error, blinker = formats.read_all(text.encode())
    assert (block.pattern, blinker.pattern) == (BLOCK, drawn("O O O"))
    assert block.comments.startswith("xs4_33")
    assert str(error).startswith("line 3: 'yl144_1_16_afb5'")


@pytest.mark.parametrize("above", ["sep=,\n", 'Census,\n"B3/S23, C1",\n,\n'])
def test_a_list_as_a_spreadsheet_saves_it(above):
    block, error, blinker = formats.read_all(above + CENSUS)
    assert (block.pattern, blinker.pattern) == (BLOCK, drawn("O O O"))
    assert str(error).startswith(f"line {3 + len(above.splitlines())}: 'yl144")


def test_a_bad_first_code_is_not_blamed_on_the_header():
    error, block = formats.read_all("apgcode,count\nblock,3\nxs4_33,2\n")
    assert (block.pattern, "line 2: 'block' is not an apgcode" in str(error)) == (BLOCK, True)


def test_rules_in_a_list():
    text = "#R B36/S23\nxs4_33\nxs4_33/b3s23-a\nthe end"
    *files, error = formats.read_all(text)
    assert [str(file.pattern.rule) for file in files] == ["B36/S23", "B3/S23-a"]
    assert "line 4: 'the' is not an apgcode" in str(error)
    assert formats.read("xs4_33/nonsense", "Life:T2").pattern == BLOCK.fitted_to("Life:T2")


def test_prose_that_mentions_a_code_is_no_list():
    with pytest.raises(formats.NotAPatternError):
        formats.read("The block is\nxs4_33 in a census.")


@pytest.mark.parametrize(
    "text",
    [
        ",apgcode,count\n0,xs4_33,31\n1,,2\n2,xp2_7,29\n",
        'Object;Code;Share\n"a; b";xs4_33;1,5\nc;yl144_1;2\n;;\nd;xp2_7;0,5\n',
        "# Finds\n31\txs4_33\n2\tblock\n29\txp2_7",
        'My census\nname, APGCODE\n"two\nlines, xq4_153", xs4_33\nshort\nblinker, "xp2_7"\n',
    ],
)
def test_a_table_has_its_codes_in_any_column(text):
    block, error, blinker = formats.read_all(text)
    assert (block.pattern, blinker.pattern) == (BLOCK, drawn("O O O"))
    assert (block.comments[:7], str(error)[:5]) == ("xs4_33 ", "line ")


@pytest.mark.parametrize(
    "text", ["apgcode,rule\nxs4_33,B36/S23\nxs4_33,\n", "Rule;code\nHighLife;xs4_33\n;xs4_33"]
)
def test_a_tables_column_of_rules_is_heeded(text):
    assert [str(file.pattern.rule) for file in formats.read_all(text)] == ["B36/S23", "B3/S23"]


@pytest.mark.parametrize("text", ["Some finds\nare the block, xs4_33, and more.", "name,apgcode\n"])
def test_prose_with_commas_and_a_bare_header_are_no_patterns(text):
    with pytest.raises(formats.NotAPatternError):
        formats.read(text)
