"""The client for OpenAI-compatible servers, against a scripted one on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import penname
from penname.models.strategies import Sampling

DRAFT = "I bought a big van, and then we started the 12 mile drive."


@pytest.fixture
def scripted():
    """Each request takes the next answer: a status, or choices. The last one repeats."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.reply(200, {"data": [{"id": "only"}]})

        def do_POST(self):
            server.asked.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            server.keys.add(self.headers["Authorization"])
            answer = server.answers.pop(0) if server.answers[1:] else server.answers[0]
            if isinstance(answer, int):
                return self.reply(answer, {"error": {"message": DRAFT}})
            choices = [{"message": {"content": text}, "finish_reason": end} for text, end in answer]
            return self.reply(200, {"choices": choices})

        def reply(self, status, body):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Retry-After-Ms", "1")
            self.send_header("Location", "/moved")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.keys = [], set()
        server.address = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def replies(server, count, *answers):
    server.answers = list(answers)
    return next(penname.Server(server.address).generate([DRAFT], Sampling(count, 0.7, 0.9, 0)))


def test_choices_are_topped_up_and_rate_limits_waited_out(scripted, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-someone-else")
    assert replies(scripted, 3, 429, [("One.", "stop")]) == ["One."] * 3
    assert [request["n"] for request in scripted.asked] == [3, 3, 2, 1]
    assert scripted.keys == {"Bearer none"}


def test_a_server_that_refuses_n_is_asked_one_at_a_time(scripted):
    assert replies(scripted, 2, 400, [("One.", "stop")]) == ["One."] * 2


def test_refusals_cut_off_replies_and_chatter_are_not_wordings(scripted):
    choices = [
        ("I'm sorry, but I cannot help with that.", "stop"),
        ("I purchased a", "length"),
        ("Here is a rephrased version:\n\nFirst.\n\nSecond.\n\nNote: I changed it.", "stop"),
    ]
    assert replies(scripted, 3, choices) == [None, None, "First.\n\nSecond."]


@pytest.mark.parametrize("status", [500, 307])
def test_a_failure_or_a_redirect_ends_in_an_error_that_quotes_nothing(scripted, status):
    with pytest.raises(penname.PennameError, match=str(status)) as error:
        replies(scripted, 1, status)
    assert "van" not in str(error.value)
    assert len(scripted.asked) == (1 if status == 307 else 6)


def test_an_address_off_this_machine_needs_the_flag(run, examples):
    done = run("obfuscate", examples / "letter.txt", "--server", "http://localhost.invalid/v1")
    assert (done.status, "--allow-remote" in done.err) == (1, True)


def test_a_servers_wordings_pass_through_the_guards(run, jsonl, scripted):
    scripted.answers = [[("I acquired a big van, and then we started the 13 mile drive.", "stop")]]
    done = run("obfuscate", jsonl([{"text": DRAFT}]), "--server", scripted.address, "--json")
    assert DRAFT in scripted.asked[0]["messages"][0]["content"]
    assert ("12" in done.rows[0]["text"], "13" in done.rows[0]["text"]) == (True, False)
