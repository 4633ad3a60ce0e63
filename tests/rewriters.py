"""Stand-ins for the models of back-translate, paraphrase and llm: a scripted one, and an endpoint on loopback."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from reparley.methods.back_translate import BackTranslate
from reparley.methods.llm import Llm
from reparley.methods.paraphrase import Paraphrase

SWAPS = {
    "would really like": "want",
    "I need": "I want",
    "Could you": "Can you",
    "Thank you": "Thanks",
    "Thanks": "Thank you",
    "Yes": "Yeah",
    "I think": "I believe",
}


def reworded(text):
    for old, new in SWAPS.items():
        if old in text:
            return text.replace(old, new)
    return text


class Scripted:
    """A model whose best output is right and whose others are wrong. `seen` has all that it was given."""

    def __init__(self, name="", instructed=False):
        self.name, self.instructed, self.seen = name, instructed, []

    def generate(self, texts, beams):
        self.seen += texts
        texts = [text.partition(": ")[2] if self.instructed else text for text in texts]
        if beams == 1:
            return [[text] for text in texts]
        return [[reworded(text), f"No, {text}", text.replace(" to ", " from "), ""][:beams] for text in texts]


class ScriptedBackTranslate(BackTranslate, frozen=True):
    def load(self, model):
        return Scripted(model)


class ScriptedParaphrase(Paraphrase, frozen=True):
    def load(self, model):
        return Scripted(model)


def completion(content, finish_reason="stop", **message):
    """A status, body and headers for `Endpoint.script`."""
    choice = {"index": 0, "finish_reason": finish_reason, "message": {"content": content, **message}}
    return 200, {"choices": [choice]}, {}


def failure(status, message="failed", **error):
    return status, {"error": {"message": message, **error}}, {"retry-after-ms": "1"}


def answer(body):
    return completion(json.dumps({"rewrite": reworded(json.loads(body["messages"][-1]["content"])["utterance"])}))


class Endpoint(ThreadingHTTPServer):
    """Answers from `script` while that lasts, then by `otherwise`. Each is a reply, or a function of the body."""

    def __init__(self, port=0):
        super().__init__(("127.0.0.1", port), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.otherwise, self.bodies, self.headers = [], answer, [], []

    def handle_error(self, *_):
        """A client that timed out has hung up."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.bodies.append(body)
        server.headers.append(self.headers)
        reply = server.script.pop(0) if server.script else server.otherwise
        status, content, headers = reply(body) if callable(reply) else reply
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(data), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@contextmanager
def serving(port=0):
    with Endpoint(port) as endpoint:
        threading.Thread(target=endpoint.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield endpoint
        finally:
            endpoint.shutdown()


NAMES = ("back-translate", "paraphrase", "llm")


@contextmanager
def configured(name):
    """One of `NAMES`, ready to run without a download."""
    if name == "llm":
        with serving() as endpoint:
            yield Llm(endpoint=endpoint.url, model="mock", judge="", cache=False, styles=("casual",))
    else:
        yield (ScriptedBackTranslate if name == "back-translate" else ScriptedParaphrase)(judge="")
