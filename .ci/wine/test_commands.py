"""The installed command, from folders with spaces and accents. Run this with .ci/windows."""

import json
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest
import websocket

from l2s_teach.commands import course
from l2s_teach.corpus import load_sample, read_conllu
from l2s_teach.files import PACKAGE
from tests.browser.driver import PATIENCE, Lab

SAMPLES = PACKAGE / "corpus" / "sample"


@pytest.fixture(autouse=True)
def home(monkeypatch, tmp_path):
    monkeypatch.delenv("PYTHONPATH", raising=False)  # the wheel is tested, and not the clone
    (home := tmp_path / "à l'école 授業").mkdir()
    monkeypatch.chdir(home)
    return home


def l2s_teach(*words):
    program = shutil.which("l2s-teach", path=sysconfig.get_path("scripts"))
    done = subprocess.run([program, *words], capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_handout(home):
    l2s_teach("handout", home / "élèves")
    for lesson in course.lessons():
        expected = course.without_solutions(course.read(lesson)).cells
        written = course.read(home / "élèves" / lesson.name).cells
        pairs = zip(expected, written, strict=True)
        assert all(a.source == b.source or "](" in a.source for a, b in pairs)  # links may move


def test_parse_a_file_whose_words_the_code_page_lacks(home):
    shutil.copy(SAMPLES / "ja.conllu", text := home / "日本語 1.conllu")
    l2s_teach("parse", text, "--source", SAMPLES / "en.conllu", "--output", "résultat.conllu")
    parsed = read_conllu(home / "résultat.conllu")
    assert [s.words for s in parsed] == [s.words for s in load_sample("ja")]
    assert all(sentence.heads.count(0) == 1 for sentence in parsed)


def test_lab_serves_a_lesson_and_its_kernel_can_be_stopped(home):
    with Lab(home) as lab:
        lesson = course.lessons()[0]
        served = lab.api(f"contents/{lesson.name}")["content"]
        assert served["cells"][0]["source"] == course.read(lesson).cells[0].source

        kernel = f"kernels/{lab.api('kernels', 'POST')['id']}"
        address = f"{lab.url.replace('http', 'ws')}/api/{kernel}/channels?token={lab.token}"
        websocket.DEFAULT_SOCKET_OPTION.clear()  # Wine lacks those for keeping a socket alive
        socket = websocket.create_connection(address, PATIENCE)

        def wait_for(kind):
            while (message := json.loads(socket.recv()))["msg_type"] != kind:
                pass
            return message["content"]

        header = {"msg_id": "1", "msg_type": "execute_request", "session": "1", "version": "5.3"}
        content = {"code": "import os\nprint(os.getcwd(), flush=True)\nwhile True: pass"}
        request = {"header": header, "parent_header": {}, "metadata": {}, "channel": "shell"}
        socket.send(json.dumps(request | {"content": content | {"silent": False}}))
        assert Path(wait_for("stream")["text"].strip()) == lab.folder
        lab.api(f"{kernel}/interrupt", "POST")
        assert wait_for("error")["ename"] == "KeyboardInterrupt"
        socket.close()
        lab.api(kernel, "DELETE")
