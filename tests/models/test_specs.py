import subprocess
import sys

import pytest

from hireling.errors import UsageError
from hireling.models import open_model


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ("", "lacks a name"),
        ("gguf:", "lacks a name"),
        ("embeded", "Did you mean 'embedded'"),
        ("llama3", "--base-url"),
        ("qwen3:8b", "--base-url"),
        ("tiny.gguf", "gguf:tiny.gguf"),
        ("gguf:absent.gguf", "Cannot read absent.gguf"),
        (f"gguf:{__file__}", "not a GGUF file"),
        ("replay:last", "no runs"),
        ("replay:absent.jsonl", "Cannot read"),
        ("jev", "TYPESAFE_API_KEY"),
        ("jev:cloudflare", "CLOUDFLARE_ACCOUNT_ID"),
    ],
)
def test_a_spec_that_cannot_work_is_refused_at_once(spec, words):
    with pytest.raises(UsageError, match=words):
        open_model(spec)


def test_opening_the_embedded_model_fetches_and_imports_nothing_heavy(tmp_path, monkeypatch):
    monkeypatch.setenv("HIRELING_CACHE", str(tmp_path / "cache"))
    code = "import sys, hireling.models as m; assert not m.open_model('embedded').capable; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"pydantic_ai", "openai", "numpy", "xllamacpp", "jinja2"} & set(loaded)
    assert not (tmp_path / "cache").exists()
