import hashlib
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import gguf
import numpy as np
import pytest

from hireling.errors import ModelError
from hireling.models.embedded import convert
from hireling.models.embedded.weights import Source, fetch
from tests.models import tiny_checkpoint

FILES = tiny_checkpoint.files()
SIZE = sum(map(len, FILES.values()))
TINY = Source(
    "tiny", "maker/tiny", "v1", {name: hashlib.sha256(data).hexdigest() for name, data in FILES.items()}, SIZE
)


class Hub(BaseHTTPRequestHandler):
    """Sends at most `server.burst` bytes a request and `server.allowance` in all, and then hangs up."""

    def do_GET(self):
        hub = self.server
        start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-")) if hub.resumes else 0
        rest = hub.files[self.path.removeprefix("/maker/tiny/resolve/v1/")][start:]
        self.send_response(200 if not hub.resumes else 206 if rest else 416)
        self.send_header("Content-Length", str(len(rest)))
        self.end_headers()
        piece = rest[: min(hub.burst, hub.allowance - hub.sent)]
        hub.sent += len(piece)
        self.wfile.write(piece)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Hub) as hub:
        hub.files, hub.sent, hub.burst, hub.allowance, hub.resumes = dict(FILES), 0, SIZE, 99 * SIZE, True
        threading.Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        monkeypatch.setenv("HIRELING_CACHE", str(tmp_path / "cache"))
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        yield hub
        hub.shutdown()


def test_two_first_runs_download_once_and_keep_only_the_result(hub, capfd):
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(fetch, [TINY, TINY])
    assert first == second == fetch(TINY)
    assert hub.sent == SIZE
    assert [path for path in first.parent.iterdir() if path.suffix != ".lock"] == [first]
    out, err = capfd.readouterr()
    assert (out, err.count("100%")) == ("", 2)


def test_conversion_keeps_the_weights_and_interleaves_the_rotary_rows(hub):
    stored = {it.name: gguf.dequantize(it.data, it.tensor_type) for it in gguf.GGUFReader(fetch(TINY)).tensors}
    original = tiny_checkpoint.weights()
    value, query = (original[f"model.layers.0.self_attn.{name}_proj.weight"] for name in "vq")
    np.testing.assert_allclose(stored["blk.0.attn_v.weight"], value, atol=0.05)
    np.testing.assert_allclose(stored["blk.0.attn_q.weight"][[0, 1, 2, 32, 33]], query[[0, 16, 1, 32, 48]], atol=0.05)
    np.testing.assert_allclose(stored["token_embd.weight"], original["model.embed_tokens.weight"], atol=0.005)


def test_a_flaky_connection_costs_no_byte_twice(hub):
    hub.burst = SIZE // 10
    assert fetch(TINY).exists()
    assert hub.sent == SIZE


@pytest.mark.parametrize("resumes", [True, False])
def test_a_broken_download_goes_on_in_the_next_run(hub, resumes):
    hub.allowance = SIZE // 2
    with pytest.raises(ModelError, match=r"Cannot download.*again"):
        fetch(TINY)
    hub.allowance, hub.resumes = 99 * SIZE, resumes
    assert fetch(TINY).exists()
    assert (hub.sent == SIZE) == resumes


def test_an_interrupted_conversion_leaves_no_model(hub, monkeypatch, tmp_path):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(convert, "_pack", interrupt)
        fetch(TINY)
    assert not list((tmp_path / "cache").glob("*.gguf"))
    assert len(gguf.GGUFReader(fetch(TINY)).tensors) == len(tiny_checkpoint.weights())
    assert hub.sent == SIZE


def test_a_file_with_the_wrong_checksum_is_not_used(hub):
    hub.files["config.json"] = b"{}"
    with pytest.raises(ModelError, match="wrong checksum"):
        fetch(TINY)


def test_no_room_or_offline_mode_stops_it_before_any_request(hub, monkeypatch):
    with pytest.raises(ModelError, match=r"GB must be free.*HIRELING_CACHE"):
        fetch(replace(TINY, size=10**18))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(ModelError, match="HF_HUB_OFFLINE"):
        fetch(TINY)
    assert hub.sent == 0
