"""The local server, through HTTP and through a real browser."""

import http.client
import json
import shutil
import threading

import pytest
from documents import WRITER, complaint, contents
from playwright.sync_api import expect, sync_playwright
from test_detect import PARAPHRASE

import penname
from penname.cli.outputs import reporting
from penname.text.formats.word import WordFile
from penname.text.rows import Row
from penname.web import jobs
from penname.web.access import MOST_REQUEST_BYTES
from penname.web.serving import LocalServer

expect.set_options(timeout=300_000)


@pytest.fixture(scope="module")
def server():
    server = LocalServer()
    thread = threading.Thread(target=server.serve_until_stopped)
    thread.start()
    yield server
    server.should_exit = True
    thread.join()


def post(server, verb, body, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    usual = {"Authorization": f"Bearer {server.token}", "Content-Type": "application/json"}
    connection.request("POST", f"/api/{verb}", json.dumps(body), usual | headers)
    return connection.getresponse()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Authorization": "Bearer old"}, 401),
        ({"Host": "elsewhere.example"}, 403),
        ({"Origin": "http://elsewhere.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Content-Length": str(MOST_REQUEST_BYTES + 1)}, 413),
    ],
)
def test_only_this_page_with_its_token_may_ask(server, headers, status):
    assert server.listener.getsockname()[0] == "127.0.0.1"
    answer = post(server, "download", {"document": {"text": "Words."}}, **headers)
    assert (answer.status, answer.headers["Cache-Control"]) == (status, "no-store")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"document": {"name": "a.docx", "text": "Secret"}}, "damaged"),
        (
            {"document": {"text": "Secret"}, "edits": [{"start": 3, "end": 99, "replacement": ""}]},
            "outside",
        ),
        ({"document": "Secret"}, "body.document"),
    ],
)
def test_bad_input_gets_its_cause_and_no_echo(server, body, cause):
    error = json.loads(post(server, "download", body).read())["error"]
    assert (cause in error, "Secret" in error) == (True, False)


def test_progress_comes_live_and_hanging_up_stops_the_work(server, monkeypatch):
    finished, invert = [], penname.invert
    monkeypatch.setattr(penname, "invert", lambda *a, **k: finished.append(invert(*a, **k)))
    answer = post(server, "invert", {"document": {"text": f"{PARAPHRASE}\n\n" * 200}, "n": 100})
    assert 0 < json.loads(answer.readline())["progress"] < 0.1
    answer.close()
    with jobs._TURN:
        assert not finished


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, server):
    page, faults = browser.new_page(), []
    page.set_default_timeout(300_000)
    own = (f"http://127.0.0.1:{server.port}/", "file:", "blob:")
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type != "error" or faults.append(message.text))
    page.goto(server.address)
    yield page
    assert not faults
    assert page.context.storage_state() == {"cookies": [], "origins": []}
    page.close()


def test_a_word_file_is_reviewed_by_keyboard_and_downloaded_clean(page, examples, tmp_path):
    letter = (examples / "letter.txt").read_text("utf-8").split("\n\n")[1]
    hostile = "I didn't write <img src=x onerror=alert(1)> there 😀, and I can't say who did."
    (tmp_path / "mine.docx").write_bytes(complaint(hostile, letter))
    page.set_input_files("#draft input", tmp_path / "mine.docx")
    page.set_input_files("#signed input", list((examples / "signed").iterdir()))
    page.press("#rewrite", "Enter")
    expect(page.locator("#now")).to_contain_text("of 100 suspects")
    assert (page.locator("#audit mark").count() > 0, page.locator("img").count()) == (True, 0)
    reworded = page.locator("#pieces li:has(ins)")
    refused, retyped, accepted = (reworded.nth(place) for place in range(3))
    refused.get_by_text("Refuse").press("Enter")
    retyped.get_by_text("Retype").press("Enter")
    page.keyboard.press("Control+A")
    page.keyboard.type("My own <b>words</b>.")
    with page.expect_response("**/api/audit"):
        page.keyboard.press("Tab")
    with page.expect_response("**/api/obfuscate"):
        accepted.get_by_text("Swap").press("Enter")
    expect(page.locator("#busy")).to_be_hidden()
    with page.expect_download() as download:
        page.press("#download", "Enter")
    data = download.value.path().read_bytes()
    wanted = [refused.locator(".own").text_content(), accepted.locator(".new").text_content()]
    assert all(part in WordFile(data).text for part in [*wanted, "My own <b>words</b>.", "😀"])
    assert (download.value.suggested_filename, WRITER in contents(data)) == ("document.docx", False)
    expect(page.locator("#saved")).to_contain_text("comments")


def test_a_text_is_investigated_against_folders(page, examples):
    page.get_by_role("button", name="Investigate").press("Enter")
    page.fill("#suspect textarea", PARAPHRASE)
    page.set_input_files("#sources input", examples / "sources")
    page.set_input_files("#authors input", examples / "authors")
    page.press("#look", "Enter")
    expect(page.locator("#invert")).to_contain_text("not a quotation")
    assert page.locator("#detect .prose mark").count()
    assert all(part in page.inner_text("#attribute") for part in ("None of these", "ashby"))
    page.set_input_files("#suspect input", examples / "essay.txt")
    page.press("#look", "Enter")
    expect(page.locator("#trace")).to_contain_text("1 matching passage")
    page.keyboard.press("Escape")
    expect(page.locator("#busy")).to_be_hidden()


def test_the_page_has_a_dark_mode_and_says_what_is_wrong(page):
    def background():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    light = background()
    page.press("#theme", "Enter")
    assert background() != light
    page.press("#rewrite", "Enter")
    expect(page.get_by_role("alert")).to_contain_text("Paste a text")


def test_a_reports_summary_sorts(page, tmp_path):
    with reporting("detect", tmp_path / "report.html", []) as findings:
        for name, chance in (("a", 0.25), ("b", 0.9), ("c", 0.3)):
            findings.add(Row(name, "Words."), penname.Detection("human", "", 0, chance, 0))
    page.goto((tmp_path / "report.html").as_uri())
    page.get_by_role("button", name="machine").press("Enter")
    assert page.locator("#summary a").all_inner_texts() == ["b", "c", "a"]
