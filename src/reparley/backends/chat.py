"""Asks an OpenAI-compatible endpoint many things at once, within a budget of requests."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Lock
from typing import Any
from urllib.parse import urlsplit

import msgspec
import openai

from reparley.backends.memo import Memo
from reparley.backends.replies import Replies, Reply
from reparley.errors import ReparleyError

KEY_VARIABLE = "REPARLEY_API_KEY"
_OPENAI = "https://api.openai.com"
_GIVE_UP = 10
"""Requests that fail in a row, each after all its retries."""
_HOPELESS = {
    401: f"Check the key in {KEY_VARIABLE}",
    403: "Check the key's rights",
    404: "Check `endpoint` and `model`",
}


class _Message(msgspec.Struct):
    content: str | None = None
    refusal: str | None = None


class _Choice(msgspec.Struct):
    message: _Message
    finish_reason: str | None = None


class _Completion(msgspec.Struct):
    choices: list[_Choice]


class _BudgetError(openai.OpenAIError):
    """The client passes its own kind of error on without trying again."""


class _HopelessError(openai.OpenAIError):
    """No request will fare better."""


class Chat:
    """One endpoint, for one run. Retries count against the budget; replies from the cache do not."""

    def __init__(self, endpoint: str, *, budget: int, concurrency: int, retries: int, timeout: float, cache: bool):
        self._endpoint = _checked(endpoint)
        self.is_openai = f"{self._endpoint}/".startswith(f"{_OPENAI}/")
        self._key, self._concurrency = _key(self.is_openai), concurrency
        self._replies = Replies(self._endpoint) if cache else None
        self._lock, self._left = Lock(), budget
        self._answered, self._failures, self._complaint, self._stop = False, 0, "", ""
        hooks: dict[str, list[Any]] = {"request": [self._spend], "response": [_refuse_no_quota]}
        self._client = openai.OpenAI(
            base_url=self._endpoint,
            api_key=self._key or "none",
            timeout=timeout,
            max_retries=retries,
            http_client=openai.DefaultHttpxClient(event_hooks=hooks, follow_redirects=False),
        )
        if not self.is_openai:  # the client takes these from the environment
            self._client.organization = self._client.project = None

    def ask(self, requests: Sequence[dict[str, Any]]) -> list[Reply]:
        """A reply to each body. Raises `ReparleyError` if the endpoint is of no use."""
        with ThreadPoolExecutor(self._concurrency) as pool:
            once_each = Memo[bytes, Reply](lambda bodies: list(pool.map(self._reply, bodies)))
            replies = once_each([msgspec.json.encode(request) for request in requests])
        if problem := self._stop or ("" if self._answered else self._complaint):
            raise ReparleyError(f"endpoint {self._endpoint}: {' '.join(self._redacted(problem).split())[:400]}")
        return replies

    def _reply(self, body: bytes) -> Reply:
        if (reply := self._replies.get(body) if self._replies else None) is None:
            try:
                reply = self._send(msgspec.json.decode(body))
            except _BudgetError:
                return Reply(problem="request budget spent")
            except (openai.OpenAIError, ValueError) as error:
                return self._failed(error)
            self._failures = 0
            if self._replies and reply.problem != "empty reply":
                self._replies.put(body, reply)
        self._answered = True
        return reply

    def _send(self, request: dict[str, Any]) -> Reply:
        model, messages = request.pop("model"), request.pop("messages")
        create = self._client.chat.completions.with_raw_response.create
        answer = create(model=model, messages=messages, extra_body=request).content
        for choice in msgspec.json.decode(answer, type=_Completion).choices:
            if choice.message.refusal or choice.finish_reason == "content_filter":
                return Reply(problem="model refused")
            if choice.finish_reason == "length":
                return Reply(problem="reply cut short")
            if text := (choice.message.content or "").strip():
                return Reply(self._redacted(text))
        return Reply(problem="empty reply")

    def _spend(self, request: object) -> None:
        with self._lock:
            if self._stop or self._left <= 0:
                raise _BudgetError
            self._left -= 1

    def _failed(self, error: Exception) -> Reply:
        problem, complaint, hopeless = "endpoint failed", str(error), isinstance(error, _HopelessError)
        if isinstance(error, openai.APITimeoutError):
            problem, complaint = "endpoint timed out", "no answer in time. Raise `timeout` or lower `concurrency`"
        elif isinstance(error, openai.APIConnectionError):
            is_gone = type(error.__cause__).__name__ == "ConnectError"  # and not one request that was dropped
            complaint, hopeless = "cannot connect. Is the server running?", is_gone or not self._answered
            if self._answered and self._replies:
                complaint += " Its replies so far are kept, and the same command goes on from them"
        elif isinstance(error, openai.APIStatusError):
            advice = _HOPELESS.get(error.status_code, "")
            complaint, hopeless = f"status {error.status_code}. {advice} ({error.body})", bool(advice)
        elif isinstance(error, ValueError):
            complaint = f"the answer is no chat completion ({error})"
        with self._lock:
            self._failures, self._complaint = self._failures + 1, complaint
            if hopeless or self._failures >= _GIVE_UP:
                self._stop = self._stop or complaint
        return Reply(problem=problem)

    def _redacted(self, text: str) -> str:
        """Some servers quote the key back. One as short as "none" is a placeholder, and may well be a word."""
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text


def _refuse_no_quota(response: Any) -> None:
    if response.status_code == 429 and b"insufficient_quota" in response.read():
        raise _HopelessError("the account's quota is used up")


def _checked(endpoint: str) -> str:
    try:
        parts = urlsplit(endpoint)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and endpoint.isprintable()
    except ValueError:
        valid = False
    if not valid:
        raise ReparleyError("llm: `endpoint` must be an address such as http://localhost:8080/v1")
    if "@" in parts.netloc or parts.query:
        raise ReparleyError(f"llm: `endpoint` may hold no password or query. Put the key in {KEY_VARIABLE}")
    return endpoint.rstrip("/")


def _key(is_openai: bool) -> str:
    """OPENAI_API_KEY goes to OpenAI alone: it may have been set for something else."""
    key = (os.environ.get(KEY_VARIABLE) or (os.environ.get("OPENAI_API_KEY", "") if is_openai else "")).strip()
    if is_openai and not key:
        raise ReparleyError(f"llm: this endpoint needs a key. Set {KEY_VARIABLE} or OPENAI_API_KEY")
    if not (key.isascii() and key.isprintable()):
        raise ReparleyError("llm: the key has a line break or another character that no key has")
    return key
