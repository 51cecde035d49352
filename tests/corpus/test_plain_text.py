"""Plain text as people type it."""

import subprocess
import sys

import conllu
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from l2s_teach.corpus import ConlluError, load_treebank, read_leniently, write_conllu
from l2s_teach.corpus.words import clean_text, lacks_spaces, split_words, word_hash


def words_of(text, known=""):
    return "|".join(split_words(clean_text(text), set(map(word_hash, known.split()))))


@pytest.fixture
def read(tmp_path):
    def read_text(text):
        (tmp_path / "mine.txt").write_bytes(text.encode())
        return read_leniently(tmp_path / "mine.txt", untagged=True)[0]

    return read_text


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("«Viens», dit-il (tout bas)...", "«|Viens|»|,|dit-il|(|tout|bas|)|..."),
        ("Quoi\u202f? «\xa0Rien\xa0»", "Quoi|?|«|Rien|»"),
        ("¿Sí,no?", "¿|Sí|,|no|?"),
        ("वह आया, फिर गया।", "वह|आया|,|फिर|गया|।"),
        ("هل أتى؟\u200f نعم، أتى", "هل|أتى|؟|نعم|،|أتى"),
        ("他 说：“好。”", "他|说|：|“|好|。|”"),
        ("ሰላም፡ነው።", "ሰላም|፡|ነው|።"),
        ("ខ្ញុំ\u200bទៅ។", "ខ្ញុំ|ទៅ|។"),
        ("می\u200cروم.", "می\u200cروم|."),
        ("'No,' he said—‘I don’t.’", "'|No|,|'|he|said|—|‘|I|don’t|.|’"),
        ("12\xa0500,50€, or -3.5% at 10:30.", "12\xa0500,50|€|,|or|-3.5|%|at|10:30|."),
        ("-Oui, the U.S. and/or AT&T.", "-|Oui|,|the|U.S.|and/or|AT&T|."),
        (
            "(https://example.org/?a=1), a@example.org.",
            "(|https://example.org/?a=1|)|,|a@example.org|.",
        ),
        ("qu' est -ce que John 's", "qu'|est|-ce|que|John|'s"),
        ("e\u0301te\u0301 gâ\xadché", "été|gâché"),
    ],
)
def test_punctuation_is_split_off_in_any_script(text, words):
    assert words_of(text) == words


@pytest.mark.parametrize(
    ("text", "known", "words"),
    [
        ("(M. Roy, etc.)", "M. etc. .", "(|M.|Roy|,|etc.|)"),
        ("N’est-ce pas?!", "n' -ce ?!", "N’|est|-ce|pas|?!"),
        ("Y a-t-il", "-t-il -il", "Y|a|-t-il"),
        ("d'abord d'eau", "d' d'abord", "d'abord|d'|eau"),
        ("Ann's well-known 3.5", "'s - . well 3", "Ann|'s|well-known|3.5"),
    ],
)
def test_the_words_of_your_trees_are_followed(text, known, words):
    assert words_of(text, known) == words


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("ab1 '’‘-.,#(\xa0\u0301猫", max_size=20))
def test_splitting_loses_no_character_and_makes_no_empty_word(text):
    text = clean_text(text)
    words = split_words(text, set(map(word_hash, ["a'", "'b", "-a", "-a-b", "b."])))
    assert all(words) and "".join(words) == text.replace(" ", "")


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("我们明天去北京看朋友。\n火车 8 点 出发。", 1),
        ("我们 明天 去 北京 。\n她在 1999 年搬到了南方的城市。", 2),
        ("我用 Python 写程序。\n他有 3 只小猫。\n她在 Oslo 教书。", 1),
        ("我们明天 去北京看 老朋友们 然后回家。", 1),
        ("きのう 友だちと映画を見に行きました。", 1),
        ("พรุ่งนี้เราจะไปตลาดด้วยกัน แล้วกลับบ้านตอนเย็น", 1),
    ],
)
def test_text_with_only_stray_spaces_is_refused(read, text, line):
    with pytest.raises(ConlluError, match=f"line {line}: .*put spaces between the words"):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "中华人民共和国 成立 了 。",
        "哈萨克斯坦\n我们 明天 去 。",
        "コンピューターサイエンス を 学ぶ 。",
        "พรุ่งนี้ เรา จะ ไป ตลาด",
        "Le mot 图书馆 veut dire bibliothèque .\n" * 9,
        "Il lit .\nElle\tdort .",
        "Il lit .\nLa norme PDF/X est vieille .",
    ],
)
def test_separated_words_are_read_as_they_stand(read, text):
    assert [list(s.words) for s in read(text)] == [line.split() for line in text.splitlines()]


@pytest.mark.parametrize("name", ["zh_pud", "ja_pud", "th_pud"])
def test_a_treebank_is_refused_as_written_and_accepted_as_separated(treebanks, name):
    sentences = load_treebank(name)
    assert not any(lacks_spaces(sentence.words) for sentence in sentences)
    assert not lacks_spaces([word for sentence in sentences for word in sentence.words])
    texts = [conllu.parse(sentence.lines)[0].metadata["text"] for sentence in sentences[:200]]
    assert sum(lacks_spaces(split_words(clean_text(text))) for text in texts) > 180


def test_a_word_of_your_trees_may_hold_a_space():
    assert split_words("Tôi học tiếng Việt", {word_hash("tiếng Việt")})[2:] == ["tiếng Việt"]


def test_one_tag_in_plain_text_is_named_with_its_line(read):
    with pytest.raises(ConlluError, match="'vite/ADV' on line 2"):
        read("Un merle chante\nViens vite/ADV")


@pytest.mark.parametrize(
    "line", ["Il \0dort", "Il \x1b[31mdort\x1b[0m", "Il/PRON \adort/VERB", "1\t\0" + "\t_" * 8]
)
def test_control_characters_are_refused(read, line):
    with pytest.raises(ConlluError, match="line 2: a control character"):
        read(f"# a title\n{line}")


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("Il  dort.", "Il dort."),
        ("# text = Il dort.\nIl dort.", "Il dort."),
        ("Il/PRON dort/VERB", "Il dort"),
        ("Il/PRON\ndort/VERB", "Il dort"),
        ("# text = Il dort.\nIl/PRON dort/VERB ./PUNCT", "Il dort."),
    ],
)
def test_each_sentence_keeps_its_text_once(read, typed, text):
    (sentence,) = read(typed)
    assert [line for line in sentence.lines.split("\n") if line[0] == "#"] == [f"# text = {text}"]


@pytest.mark.slow
def test_the_ud_validator_finds_the_text_in_the_words(read, tmp_path):
    (sentence,) = read("# sent_id = 1\n«Oui»,  dit-il\xa0: 1\xa0000 (ou plus).")
    n = len(sentence)
    tagged = type(sentence)(sentence.words, "X" * n, lines=sentence.lines)
    write_conllu([tagged.with_tree(range(n), ["root", *["dep"] * (n - 1)])], tmp_path / "out")
    command = [sys.executable, "-c", "import sys, udtools.cli; sys.exit(udtools.cli.main())"]
    options = ["--lang=ud", "--level=2", tmp_path / "out"]
    result = subprocess.run([*command, *options], capture_output=True)
    assert result.returncode == 0, result.stderr
