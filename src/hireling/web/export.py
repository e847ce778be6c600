"""A run as one web page that needs nothing else: the console's own modules, the pack's view, and every event."""

import base64
import gzip
import html
import json
import posixpath
import re
from pathlib import Path

from hireling.runtime.journal import Journal, RunRecord
from hireling.web import feed
from hireling.web.views import MEDIA_TYPES, own_files, view_of_run

_IMPORT = re.compile(r"""(\b(?:from|import)\s*)["']([./][^"']*\.js)["']""")
_ASSET = re.compile(r"""new URL\(["']([^"']+)["'], import\.meta\.url\)""")
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline' data:; img-src data:">
<title>{title}</title>
{styles}
<script type="importmap">{modules}</script>
<script type="application/gzip" id="run">{run}</script>
<script type="module">import "hireling/static/shared.js";</script>
<body></body>
</html>
"""


def replay_page(journal: Journal, record: RunRecord) -> str:
    view = view_of_run(journal, record.run_id)
    files = {f"/static/{name}": path for name, path in own_files().items()}
    files |= {f"/view/{name}": path for name, path in view.items()}
    modules = {f"hireling{place}": _module(place, files) for place in files if place.endswith(".js")}
    styles = [_data_url(path) for place, path in files.items() if place.endswith(".css")]
    about = {"record": vars(record) | {"view": list(view)}, "memory": feed.memories(journal, record.run_id)}
    run = b'{"about":%b,"events":%b}' % (json.dumps(about).encode(), feed.page(journal, record.run_id))
    return _PAGE.format(
        title=html.escape(f"{record.order or record.game} · Hireling"),
        styles="\n".join(f'<link rel="stylesheet" href="{style}">' for style in styles),
        modules=json.dumps({"imports": modules}).replace("<", "\\u003c"),
        run=base64.b64encode(gzip.compress(run, 6, mtime=0)).decode(),
    )


def _module(place: str, files: dict[str, Path]) -> str:
    """A module in a data URL has no folder, so it imports by the names in the import map."""

    def beside(name: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(place), name))

    def inline(found: re.Match[str]) -> str:
        return f'new URL("{_data_url(files[beside(found[1])])}")' if beside(found[1]) in files else found[0]

    source = files[place].read_text(encoding="utf-8")
    source = _IMPORT.sub(lambda found: f'{found[1]}"hireling{beside(found[2])}"', source)
    return _data_url(files[place], _ASSET.sub(inline, source).encode())


def _data_url(path: Path, content: bytes | None = None) -> str:
    encoded = base64.b64encode(path.read_bytes() if content is None else content).decode()
    return f"data:{MEDIA_TYPES[path.suffix]};charset=utf-8;base64,{encoded}"
