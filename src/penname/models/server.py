"""A language model behind an OpenAI-compatible server. Text goes only to the address given."""

import ipaddress
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

from penname.errors import InputError, ModelError
from penname.models.decoding import Strategy
from penname.models.prompts import PARAPHRASE, Prompt, without_chatter
from penname.models.strategies import Sampling

# Not OPENAI_API_KEY, which would then be sent to whatever server was named.
KEY = "PENNAME_API_KEY"
_AT_ONCE = 4
_RETRIES = 5


class Server:
    """A `Generator`. A refused, empty or cut-off reply is None.

    Unless it `chats`, the prompt is sent as it is, to be completed.
    """

    def __init__(
        self,
        address: str,
        model: str | None = None,
        *,
        prompt: Prompt = PARAPHRASE,
        chats: bool = True,
        allow_remote: bool = False,
        timeout: float = 300,
    ) -> None:
        is_local = _is_loopback(address)
        if not is_local and not allow_remote:
            raise InputError(
                f"{urlsplit(address).hostname} is not this machine, so the text would leave it. "
                "Add --allow-remote if you mean that."
            )
        if not find_spec("openai"):
            raise ModelError('A server needs the openai client. Run: pip install ".[llm]"')
        import openai

        self.errors, self.address, self.prompt = openai, address, prompt
        # A proxy or a redirect would carry the text somewhere that was not named.
        transport = openai.DefaultHttpxClient(trust_env=not is_local, follow_redirects=False)
        self.client: Any = openai.OpenAI(
            base_url=address,
            api_key=os.environ.get(KEY, "none"),
            timeout=timeout,
            max_retries=_RETRIES,
            http_client=transport,
        )
        self.takes_n, self.chats = True, chats
        self.model = model or self._only_model()

    def generate(self, texts: Sequence[str], strategy: Strategy) -> Iterator[list[str | None]]:
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            try:
                yield from pool.map(lambda text: self._replies(text, strategy), texts)
            finally:
                pool.shutdown(cancel_futures=True)

    def _replies(self, text: str, strategy: Strategy) -> list[str | None]:
        """Some servers give one choice whatever was asked, so the count is topped up."""
        settings = {"temperature": 0.0}
        if isinstance(strategy, Sampling):
            settings = {"temperature": strategy.temperature, "top_p": strategy.top_p}
        replies: list[str | None] = []
        while missing := strategy.outputs - len(replies):
            count = missing if self.takes_n else 1
            try:
                choices = self._ask(text, n=count, max_tokens=len(text) // 2 + 120, **settings)
            except self.errors.APIError as error:
                if count == 1 or not isinstance(error, self.errors.BadRequestError):
                    raise self._failure(error) from None
                self.takes_n = False
                continue
            if not choices:
                raise ModelError(f"The server at {self.address} gave no reply.")
            replies += [without_chatter(reply, text) or None for reply in choices[:missing]]
        return replies

    def _ask(self, text: str, **settings: Any) -> list[str]:
        if self.chats:
            messages = [{"role": "user", "content": self.prompt(text)}]
            answer = self.client.chat.completions.create(
                model=self.model, messages=messages, **settings
            )
        else:
            answer = self.client.completions.create(
                model=self.model, prompt=self.prompt(text), **settings
            )
        return [
            (choice.message.content if self.chats else choice.text) or ""
            if choice.finish_reason == "stop"
            else ""
            for choice in answer.choices or ()
        ]

    def _only_model(self) -> str:
        try:
            names: list[str] = [model.id for model in self.client.models.list()]
        except self.errors.APIError as error:
            raise self._failure(error) from None
        if len(names) != 1:
            raise InputError(f"Name one of the server's models: {', '.join(names[:20])}.")
        return names[0]

    def _failure(self, error: Exception) -> ModelError:
        """The server's own message may quote the text, so it is left out."""
        cause = getattr(error, "status_code", type(error).__name__)
        return ModelError(
            f"The server at {self.address} failed ({cause}). Check that it is running, that the "
            f"address ends in /v1, the model's name, and any key in {KEY}."
        )


def _is_loopback(address: str) -> bool:
    try:
        parts = urlsplit(address)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.username is not None:
        raise InputError("Give the server's address as in http://localhost:8080/v1.")
    try:
        return ipaddress.ip_address(parts.hostname).is_loopback
    except ValueError:
        return parts.hostname == "localhost"
