"""A file that is not in Unicode is never misspelt in silence."""

import io
import json
import sys
from base64 import b64encode

import pytest

from simulator.cli import main
from simulator.tables import AmbiguousTableError, ReadOptions, read_table
from tests.page import Page

WORDS = {
    "płeć": "cp1250",
    "třída": "cp1250",
    "ağırlık": "cp1254",
    "svorė": "cp1257",
    "рост": "cp1251",
    "ύψος": "cp1253",
    "גובה": "cp1255",
    "طول": "cp1256",
    "น้ำหนัก": "cp874",
    "身高": "gbk",
    "體重": "big5",
    "身長": "shift_jis",
    "クラス": "shift_jis",
    "몸무게": "euc_kr",
    "Größe": "mac_roman",
}


def table(word, encoding):
    return f"x;{word}\r\n1;2\r\n3;5\r\n".encode(encoding)


def doubt_of(content):
    try:
        read = read_table(content)
    except AmbiguousTableError as question:
        return question
    assert read.doubt.question in read.notes
    return read.doubt


@pytest.mark.parametrize(("word", "encoding"), WORDS.items())
def test_the_right_spelling_is_among_the_answers(word, encoding):
    content = table(word, encoding)
    [answer] = [each for each in doubt_of(content).answers if each.label.endswith(f": {word}")]
    read = read_table(content, answer.apply(ReadOptions()))
    assert (read.names, read.doubt, read.notes) == (("x", word), None, ())


def test_the_words_offered_include_one_that_western_misspells():
    doubt = doubt_of("výška;váha;třída\n1;2;3\n".encode("cp1250"))
    assert "tøída" in doubt.question
    assert any("Central" in each.label and "třída" in each.label for each in doubt.answers)


@pytest.mark.parametrize("word", ["płeć", "рост", "身高", "身長"])
def test_a_reading_that_is_plainly_not_western_is_not_used(word):
    with pytest.raises(AmbiguousTableError, match="Which encoding"):
        read_table(table(word, WORDS[word]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("word", ["height", "płeć", "身長"])
def test_unicode_leaves_no_doubt(word, encoding):
    read = read_table(table(word, encoding))
    assert (read.names[1], read.doubt) == (word, None)


@pytest.mark.parametrize("word", ["płeć", "třída", "身長"])
def test_the_page_offers_the_spellings_until_the_table_is_used(word):
    page, content = Page(), table(word, WORDS[word])
    assert (
        f": {word}<"
        in page.do("read_file", name="t.csv", base64=b64encode(content).decode()).dialog()
    )
    for answer in sorted(doubt_of(content).answers, key=lambda each: word in each.label):
        assert f": {word}<" in page.do("read_as", option="encoding", value=answer.value).dialog()
    page.do("use_table")
    assert page.session.data.target_name == word


@pytest.mark.parametrize(("word", "status"), [("płeć", 2), ("třída", 0)])
def test_the_command_line_names_the_flag_for_each_spelling(word, status, tmp_path, capsys):
    (path := tmp_path / "t.csv").write_bytes(table(word, "cp1250"))
    assert main(["data", str(path), "--json"]) == status
    assert f"--encoding cp1250 (Central European: {word})" in capsys.readouterr().err
    assert main(["data", str(path), "--json", "--encoding", "cp1250"]) == 0
    out, err = capsys.readouterr()
    assert (json.loads(out)["columns"]["target"], err) == (word, "")


def test_letters_that_the_terminal_lacks_are_escaped(tmp_path, monkeypatch):
    (path := tmp_path / "t.csv").write_bytes(table("é x₁", "utf-8"))
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written := io.BytesIO(), "cp1252"))
    assert main(["data", str(path)]) == 0
    assert r'"é x\u2081"' in written.getvalue().decode("cp1252")
