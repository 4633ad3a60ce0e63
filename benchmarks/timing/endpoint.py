"""A chat endpoint on loopback that answers at once, so that `llm`'s time is reparley's own."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from multiprocessing import get_context


class _Echo(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        said = json.loads(request["messages"][-1]["content"])["utterance"]
        content = json.dumps({"rewrite": f"Well, {said[:1].lower()}{said[1:]}"})
        body = json.dumps({"choices": [{"message": {"content": content}, "finish_reason": "stop"}]}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments: object) -> None:
        pass


@contextmanager
def echoing() -> Iterator[str]:
    """Its address. It runs in a child that outlives the measurements, so none of them counts its time."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Echo) as server:
        (process := get_context("fork").Process(target=server.serve_forever, daemon=True)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            process.terminate()
            process.join()
