import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boundary_lab.document import UNLABELLED, Document, PointClass, Points
from boundary_lab.formats import files
from boundary_lab.formats.columns import Wanted
from boundary_lab.formats.disk import FileError
from samples import rows_of

ROWS = [(1.5, -2.25, "café"), (3.0, 4.5, "tea"), (-0.125, 6.0, "café"), (7.75, 0.5, "tea")]
CLEAN = "width,height,drink\n1.5,-2.25,café\n3.0,4.5,tea\n-0.125,6.0,café\n7.75,0.5,tea\n"
LINES = CLEAN.splitlines()


@pytest.fixture
def read(tmp_path):
    def read(content, name="points.csv", **wanted):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return files.load(tmp_path / name, Wanted(**wanted))

    return read


AS_PEOPLE_SAVE_IT = {
    "clean": CLEAN,
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "excel unicode": CLEAN.replace(",", "\t").encode("utf-16"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs and decimal commas": CLEAN.replace(",", "\t").replace(".", ","),
    "excel separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "aligned": "\n".join("".join(cell.rjust(9) for cell in line.split(",")) for line in LINES),
    "padded": CLEAN.replace(",", " , "),
    "quoted": "\n".join('"' + line.replace(",", '","') + '"' for line in LINES),
    "title": "Drinks in 2020 and 2021,,\nExported today\n,,\n" + CLEAN,
    "footer": CLEAN + "\nSource: a survey\n",
    "blank rows": CLEAN.replace("\n", "\n\n,,\n"),
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "empty first column": "\n".join("," + line for line in LINES),
    "comments": "# a note\n" + CLEAN.replace("tea\n", "tea\n# 1 2 3\n"),
    "savetxt header": "# " + CLEAN.replace(",", " "),
    "units row": "\n".join([LINES[0], "(cm),(cm),", *LINES[1:]]),
    "orange as csv": "\n".join([LINES[0], "continuous,continuous,discrete", ",,class", *LINES[1:]]),
    "repeated header": "\n".join([*LINES[:3], LINES[0], *LINES[3:]]),
    "pandas index": "\n".join(f"{i - 1 if i else ''},{line}" for i, line in enumerate(LINES)),
    "r table": "\n".join((f'"{i}" ' if i else "") + line.replace(",", " ") for i, line in enumerate(LINES)),
    "class first": "\n".join(",".join(np.roll(line.split(","), 1)) for line in LINES),
    "pasted from a web page": CLEAN.replace(",", "\u00a0"),
    "true minus": CLEAN.replace("-", "−"),
}


@pytest.mark.parametrize("content", AS_PEOPLE_SAVE_IT.values(), ids=AS_PEOPLE_SAVE_IT)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, content):
    loaded = read(content)
    assert rows_of(loaded.document) == ROWS
    assert loaded.document.axis_names == ("width", "height")
    assert loaded.skipped == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["é", "Größe", "µm", "–", "±1 €"])
def test_one_accent_at_the_very_end_is_decoded_rightly(read, encoding, name):
    assert rows_of(read(("1,2,a\n" * 500 + f"3,4,{name}").encode(encoding)).document)[-1] == (3, 4, name)


@pytest.mark.parametrize("delimiter", [",", ";", "\t", " "])
@pytest.mark.parametrize("count", [1, 2, 30])
def test_whole_numbers_without_a_header(read, delimiter, count):
    rows = [(i + 5, 100 + 7 * i, i % 2) for i in range(count)]
    loaded = read("\n".join(delimiter.join(map(str, row)) for row in rows))
    assert rows_of(loaded.document) == [(x, y, str(label)) for x, y, label in rows]


def test_missing_values_are_skipped_and_counted_even_in_the_first_row(read):
    loaded = read("#DIV/0!,1,a\n1,2,a\n3,,b\n5,6,\n7,8,b\n9,?,b\n2,2,a\n")
    assert rows_of(loaded.document) == [(1, 2, "a"), (7, 8, "b"), (2, 2, "a")]
    assert loaded.skipped == 4
    assert loaded.style is None


def test_numeric_labels_are_one_class_however_written_and_in_numeric_order(read):
    document = read("0,0,+1\n1,1,1.0\n2,2,10\n3,3,-1\n4,4,2\n5,5,1e0\n").document
    assert list(document.names.values()) == ["-1", "1", "2", "10"]


def test_thousands_separators(read):
    assert rows_of(read('"1,234.5",1,a\n"2,000",2,b\n').document) == [(1234.5, 1, "a"), (2000, 2, "b")]
    assert rows_of(read("1.234,5;1;a\n2.000;2;b\n").document) == [(1234.5, 1, "a"), (2000, 2, "b")]


def test_columns_by_name_or_number(read):
    text = "kind,a,b,c\nu,1.5,2,3\nv,4,5,6\n"
    assert rows_of(read(text, x="C", y="2").document) == [(3, 1.5, "u"), (6, 4, "v")]
    assert "x = a, y = b, class = kind" in read(text).notes[0]
    assert set(read(text, label="none").document.points.ids) == {UNLABELLED}


def test_unlike_units_switch_standardise_on(read):
    assert read("39.1,3750,a\n46.5,5200,b\n36.7,3450,a\n").document.standardise
    assert not read(CLEAN).document.standardise


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "it is empty"),
        ("x,y,class\n", "no rows"),
        ("Dear reader,\nhello.\n", "no row with two numbers"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x81\x8d\x90", "not text"),
        (CLEAN.replace("4.5", "4.5x"), "line 3, height: '4.5x' is not a number"),
        ("1.5x,2,a\n1,2,a\n3,4,b\n", "line 1, column 1: '1.5x' is not a number"),
        (CLEAN.replace("4.5", "inf"), "line 3, height"),
        (CLEAN.replace("4.5", "1e99"), "beyond the limit"),
        (CLEAN.replace("4.5", "4,5"), "line 3 has 4 values"),
        ("1,234\t5\ta\n2,345\t6\tb\n", "'2,345' is ambiguous"),
        (CLEAN.replace("3.0,4.5,tea", '3.0,4.5,"tea'), "line 3 opens a quotation mark"),
        ("".join(f"{i}.5,{i}.1,c{i}\n" for i in range(21)), "21 different values, and the limit is 20"),
        pytest.param("1,2,0\n" * 200_001, "limit (is|of) 200,000 points", id="too many points"),
    ],
)
def test_a_bad_table_names_the_file_and_the_cause(read, content, message):
    with pytest.raises(FileError, match=rf"points\.csv: .*{message}"):
        read(content)


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(100_000_001)
    with pytest.raises(FileError, match="100 MB"):
        files.load(tmp_path / "big.csv")


AWKWARD = [
    "=1+1",
    "+1",
    "01",
    "-1",
    "@x",
    "NA",
    "'NA",
    "'",
    "a,b",
    'say "hi"',
    "two words",
    "#1",
    "1,5",
    "é",
    "(unlabelled)",
]
coordinates = st.floats(-1e15, 1e15)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".txt", ".libsvm"])
@given(
    st.lists(st.tuples(coordinates, coordinates, st.integers(-1, 2)), min_size=1, max_size=8),
    st.lists(st.sampled_from(AWKWARD), min_size=3, max_size=3, unique=True),
)
def test_tables_come_back_exactly(tmp_path_factory, suffix, rows, names):
    points = Points.of([row[:2] for row in rows], [row[2] for row in rows])
    document = Document(points, classes=tuple(map(PointClass, range(3), names)))
    files.save(document, path := tmp_path_factory.getbasetemp() / f"round-trip{suffix}")
    assert rows_of(files.load(path).document) == rows_of(document)


def test_a_class_name_is_never_a_formula(tmp_path):
    document = Document(Points.of([[1, 2]], [0]), classes=(PointClass(0, "=cmd()"),), axis_names=("@x", "y"))
    files.save(document, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == "'@x,y,class\n1.0,2.0,'=cmd()\n"


@pytest.mark.parametrize(
    ("name", "counts", "axes", "skipped"),
    [
        ("synth.tr", [125, 125], ("xs", "ys"), 0),
        ("synth.te", [500, 500], ("xs", "ys"), 0),
        ("synth.tr.writecsv.csv", [125, 125], ("xs", "ys"), 0),
        ("esl_mixture.txt", [100, 100], ("x1", "x2"), 0),
        ("esl_mixture_means.csv", [10, 10], ("x1", "x2"), 0),
        ("esl_vowel.txt", [90] * 11, ("x.1", "x.2"), 0),
        ("penguins.csv", [151, 68, 123], ("bill_length_mm", "bill_depth_mm"), 2),
        ("iris.data", [50] * 3, ("x₁", "x₂"), 0),
        ("iris.tab", [50] * 3, ("sepal length", "sepal width"), 0),
        ("iris.2D.arff", [50] * 3, ("petallength", "petalwidth"), 0),
        ("fourclass_scale.txt", [555, 307], ("x₁", "x₂"), 0),
        ("mldemos_3-classes.ml", [42, 42, 31], ("x₁", "x₂"), 0),
        ("ex2data1.txt", [40, 60], ("x₁", "x₂"), 0),
    ],
)
def test_public_files(reference, name, counts, axes, skipped):
    loaded = files.load(reference / name)
    assert np.bincount(loaded.document.points.ids).tolist() == counts
    assert (loaded.document.axis_names, loaded.skipped) == (axes, skipped)


def test_rs_row_names_are_no_feature(reference):
    plain, from_r = (files.load(reference / name).document for name in ("synth.tr", "synth.tr.writecsv.csv"))
    assert plain == from_r


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".txt"])
@pytest.mark.parametrize("count", [1, 5])
def test_every_awkward_name_comes_back_even_as_the_only_class(tmp_path, suffix, count):
    for name in [*AWKWARD, "a|b", "a;b;c", "a,b,c"]:
        document = Document(Points.of([[0, 0]] * count, [0] * count), classes=(PointClass(0, name),))
        files.save(document, tmp_path / f"a{suffix}")
        assert rows_of(files.load(tmp_path / f"a{suffix}").document) == rows_of(document), name
