"""Times the language server from a change to its diagnostics."""

import json
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import IO

from timing import Sample, Timer


def send_message(pipe: IO[bytes], **message: object) -> float:
    """Returns the time at which the message was ready to go."""
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    start = time.perf_counter()
    pipe.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    pipe.flush()
    return start


def wait_for_message(pipe: IO[bytes], needle: bytes) -> None:
    while True:
        length = int(pipe.readline().split(b":")[1])
        pipe.readline()
        if needle in pipe.read(length):
            return


@contextmanager
def open_editor(doclint: Path, path: Path) -> Iterator[Timer]:
    """Each call of the timer sends the whole file, with one more comment."""
    with subprocess.Popen([doclint, "--lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        requests, replies = server.stdin, server.stdout
        assert requests is not None
        assert replies is not None
        text, uri, versions = path.read_text(encoding="utf-8"), path.as_uri(), count(2)
        send_message(requests, id=1, method="initialize", params={"capabilities": {}})
        wait_for_message(replies, b"capabilities")
        send_message(requests, method="initialized", params={})
        document = {"uri": uri, "languageId": "python", "version": 1, "text": text}
        send_message(requests, method="textDocument/didOpen", params={"textDocument": document})
        wait_for_message(replies, b"publishDiagnostics")

        def time_change() -> Sample:
            version = next(versions)
            params = {
                "textDocument": {"uri": uri, "version": version},
                "contentChanges": [{"text": f"# {version}\n{text}"}],
            }
            start = send_message(requests, method="textDocument/didChange", params=params)
            wait_for_message(replies, b"publishDiagnostics")
            return Sample(time.perf_counter() - start)

        try:
            yield time_change
        finally:
            server.terminate()
