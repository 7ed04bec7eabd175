import csv
import io
from fractions import Fraction

import pytest

from certify.formats.csv_rows import csv_text, open_sheet, write_csv
from certify.games.readers.csv_matrix import read_sheet
from certify.jobs.instance.reader import read_instance
from certify.model import limits
from certify.model.errors import InputError

PAYOFFS = [[1, Fraction(2501, 2)], [Fraction(9, 20), -3]]
ROWS, COLUMNS = ("bait", "squeeze"), ("trust", "leave")


def read_matrix(path):
    (table,) = read_sheet(path)
    return table.ends[0].rows(), table.labels[0] or None, table.labels[1] or None


@pytest.fixture
def sheet(tmp_path):
    def saved(text, name="m.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return saved


@pytest.mark.parametrize(
    ("text", "rows", "columns"),
    [
        ("1,1250.5\n0.45,-3", None, None),
        ("\ufeff1;1250,5\r\n0,45;-3\r\n", None, None),
        ("1;1.250,50\n\n;\n0,45;−3", None, None),
        ('1,"1,250.50"\n45%,(3)', None, None),
        ('"1","1 250,5"\n"0,45",-3,,', None, None),
        ("$1.00\t$1'250.50\n9/20\t-$3", None, None),
        ("1.0e+00 1.2505e+03\n4.5e-01 -3.0e+00\n", None, None),
        ("sep=|\n1|1250.5\n0.45|-3", None, None),
        ("Payoffs in 2024\n\n1,1250.5\n0.45,-3", None, None),
        ("trust,leave\n1,1250.5\n0.45,-3", None, COLUMNS),
        ("bait,1,1250.5\nsqueeze,0.45,-3", ROWS, None),
        (",trust,leave\nbait,1,1250.5\nsqueeze,0.45,-3", ROWS, COLUMNS),
        ("trust,leave\nbait,1,1250.5\nsqueeze,0.45,-3", ROWS, COLUMNS),
        ("Title,,\nwho, trust, leave\nbait, 1, 1250.5\nsqueeze, 0.45, -3", ROWS, COLUMNS),
        (",,,\n,,trust,leave\n,bait,1,1250.5\n,squeeze,0.45,-3", ROWS, COLUMNS),
        (",0,1\n0,1,1250.5\n1,0.45,-3", ("0", "1"), ("0", "1")),
        (",10,20\nbait,1,1250.5\nsqueeze,0.45,-3", ROWS, ("10", "20")),
        ("01/02/2024\n0-9,#2\n1,1250.5\n0.45,-3", None, ("0-9", "#2")),
        ("us\\them,10,20\n5,1,1250.5\n6,0.45,-3", ("5", "6"), ("10", "20")),
    ],
)
def test_a_matrix_as_spreadsheets_save_it(sheet, text, rows, columns):
    assert read_matrix(sheet(text)) == (PAYOFFS, rows, columns)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("1\n2\n", [[1], [2]]),
        ("only\n1\n2\n", [[1], [2]]),
        ("1,2\n", [[1, 2]]),
        ("1.234,2", [[Fraction(1234, 1000), 2]]),
        ("1.234;0,5", [[1234, Fraction(1, 2)]]),
        ("1,234;0,5", [[Fraction(1234, 1000), Fraction(1, 2)]]),
    ],
)
def test_small_matrices_and_marks_that_other_cells_settle(sheet, text, rows):
    assert read_matrix(sheet(text))[0] == rows


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('"1,234",2', "m.csv:1: column 1: '1,234' is ambiguous"),
        ("1;2\n1.234;2", "m.csv:2: column 1: '1.234' is ambiguous"),
        ("1,2\n\n3\n", "m.csv:3: row 2 has 1 payoffs, but row 1 has 2"),
        ("NaN,NaN\n1,2", "m.csv:1: column 1: 'NaN' is not a number"),
        ("1,O.5\n1,2", "m.csv:1: column 2: 'O.5' is not a number"),
        ("1,2,3\n1,,3", "m.csv:2: column 2: is empty"),
        ("price,1,2\n1,0,0\n2,0,0", "write us\\them in the top left cell"),
        (",0,12\n0.45,0.55,-3\n0.7,20,12", "m.csv:1: column 1: is empty; write its payoff"),
        (",0\n0,1", "m.csv:1: column 1: is empty"),
        ("a,b,c\n1,2", "m.csv:1: has 3 labels above 2 columns"),
        ("a,1\na,2", "m.csv:2: the label 'a' is repeated"),
        ("1,2\n-,3", "m.csv:2: column 1: '-' is not a number"),
        ("1.234 €\t2 €", "'1.234 €' is ambiguous"),
        ("1,2\n3,0.09..0.07", "m.csv:2: column 2: '0.09..0.07' is a reversed range"),
        ("1...5,1..\n3,4", "m.csv:1: column 1: '1...5' is not a range"),
        ("1..,..2\n3,4", "m.csv:1: column 1: '1..' is not a range"),
        ("-5..5%", "is not a range"),
        ("1..2..3", "is not a range"),
        ("1,1$200", "is not a number"),
        ("1;1e1,5", "is not a number"),
        ("1,1e9999", "exponent"),
        ("", "holds no payoffs"),
    ],
)
def test_refusals(sheet, text, message):
    with pytest.raises(InputError) as refusal:
        read_matrix(sheet(text))
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    "cell", ["5k", "~3", "½", "1 1/2", "2-Jan", "#REF!", "-inf", "((3))", "$$5", "3*", "٣", "-"]
)
def test_what_looks_like_a_number_is_never_a_label(sheet, cell):
    for text in (f"{cell},{cell}0\n1,2\n3,4", f"{cell},1,2\n{cell} ,3,4", f"{cell}\n1\n2"):
        with pytest.raises(InputError, match=r"m.csv:1: column 1: .* is not a number"):
            read_matrix(sheet(text))


def test_size_limits(sheet, monkeypatch):
    monkeypatch.setattr(limits, "PAYOFFS", 10)
    with pytest.raises(InputError, match=r"m.csv:\d+: has more than 10 payoffs"):
        read_matrix(sheet("1,2\n" * 6))
    with pytest.raises(InputError, match="larger than the limit"), open_sheet(sheet("1\n" * 9), 5):
        pass


def test_line_numbers_count_blank_lines_and_breaks_inside_cells(sheet):
    with open_sheet(sheet('sep=;\n"a\nb";1\n\n c ;2\n'), 100) as rows:
        assert list(rows) == [(2, ["a\nb", "1"]), (5, ["c", "2"])]


def test_an_instance_takes_labels_from_either_sheet_and_they_must_agree(sheet):
    sheet("bait,0,0\nsqueeze,1,0", "l.csv")
    sheet("trust,leave\n1,0\n0.45,0.55", "f.csv")
    path = sheet("leader_payoffs: l.csv\nfollower_payoffs: f.csv\n", "i.yaml")
    game = read_instance(path).game
    assert (game.leader_actions, game.follower_actions) == (ROWS, COLUMNS)
    sheet("squeeze,0.45,0.55\nBait,1,0", "f.csv")
    assert read_instance(path).game.follower == game.follower
    sheet("squeeze,0.45,0.55\nlure,1,0", "f.csv")
    with pytest.raises(InputError, match=r"i.yaml:2: follower_payoffs: has the label 'squeeze'"):
        read_instance(path)


def test_written_text_is_no_formula_and_reads_back(tmp_path):
    names = ("=1+1", "@sum", "-x", "防御", "<script>", 'a,"b"')
    assert next(csv.reader(io.StringIO(csv_text([["=1+1", -3, Fraction(-1, 4), None]])))) == [
        "'=1+1",
        "-3",
        "-0.25",
        "",
    ]
    write_csv(tmp_path / "out.csv", [names, range(-3, 3)])
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf'=1+1,")
    assert read_matrix(tmp_path / "out.csv")[2] == names
