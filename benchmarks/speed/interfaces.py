"""Does one job through the app, the command line or Python. Each gives its seconds, and what it said."""

import html
import os
import re
import subprocess
import sys
import threading
import time
from dataclasses import dataclass, field
from functools import reduce
from itertools import chain
from pathlib import Path

from benchmarks.speed.measuring import timed

# As pages/static/jobs.js asks about a job.
_FIRST_PAUSE, _LONGEST_PAUSE, _SLOWING = 0.06, 0.7, 1.25


@dataclass
class Call:
    """A command and its Python function. A list is typed as several arguments."""

    command: str
    arguments: list[str]
    options: dict[str, object] = field(default_factory=dict)


@dataclass
class Visit:
    """An address, or a form that is posted there. `upload` is a field, its kind of file, and the file."""

    path: str
    fields: dict[str, object] = field(default_factory=dict)
    post: bool = False
    upload: tuple[str, str, Path] | None = None


@dataclass
class Job:
    """The same work as calls and as visits. `models` are the workspace's subjects to load beforehand."""

    calls: list[Call]
    visits: list[Visit]
    models: list[str] = field(default_factory=list)


def in_python(job, workspace):
    import plomada

    os.chdir(workspace)
    models = {name: _loaded(plomada.load(name, workspace=workspace)) for name in job["models"]}
    functions = [reduce(getattr, each["command"].split(), plomada) for each in job["calls"]]

    def given(value):
        return models.get(value, value) if isinstance(value, str) else value

    def call(function, command, arguments, options):
        options = {key: given(value) for key, value in options.items()}
        return function(*map(given, arguments), **options, workspace=workspace)

    seconds, results = timed(
        lambda: [call(f, **each) for f, each in zip(functions, job["calls"], strict=True)]
    )
    return seconds, "\n".join(each.summary.message for each in results if isinstance(each, plomada.Finding))


def in_a_terminal(job, workspace):
    def typed(value):
        return [] if value is True else value if isinstance(value, list) else [str(value)]

    def call(command, arguments, options):
        line = [sys.executable, "-m", "plomada", *command.split(), *chain(*map(typed, arguments))]
        for key, value in (options | {"workspace": workspace}).items():
            line += [f"--{key.replace('_', '-')}", *typed(value)]
        ran = subprocess.run(
            [*line, "--ui", "en"], cwd=workspace, capture_output=True, text=True, check=False
        )
        if ran.returncode:
            raise SystemExit(ran.stderr)
        return ran.stdout

    return timed(lambda: "".join(call(**each) for each in job["calls"]))


def in_the_app(job, workspace):
    import httpx

    from plomada.web.server import listen, server_for
    from plomada.workspace import Workspace

    server, listener = server_for(Workspace(workspace)), listen("127.0.0.1", 0)
    session = server.config.app._app.state.session
    session.in_turn(lambda: [_loaded(session.resolver.saved(name)) for name in job["models"]])
    threading.Thread(target=server.run, args=([listener],), daemon=True).start()
    address = f"http://127.0.0.1:{listener.getsockname()[1]}"
    with httpx.Client(base_url=address, follow_redirects=True, timeout=None) as client:
        client.get("/")
        seconds, pages = timed(lambda: [_visit(client, **each) for each in job["visits"]])
    return seconds, "".join(
        html.unescape(page.text) for page in pages if "html" in page.headers["content-type"]
    )


def _visit(client, path, fields, post, upload):
    if upload:
        # As soon as a file is chosen, the page shows what it holds. The form then names it by a token.
        key, kind, file = upload
        with Path(file).open("rb") as data:
            shown = client.post(
                "/uploads/preview", data={"field": key, f"{key}_holds": kind}, files={key: data}
            )
        fields = fields | {key: html.unescape(re.search(f'name="{key}" value="([^"]+)"', shown.text)[1])}
    page = client.post(path, data=fields) if post else client.get(path, params=fields)
    if job := re.search(rb'data-job="([^"]+)" data-state="running"', page.content):
        pause = _FIRST_PAUSE
        time.sleep(pause)
        while 'data-state="running"' in client.get(f"/jobs/{job[1].decode()}/progress").text:
            time.sleep(pause := min(_LONGEST_PAUSE, pause * _SLOWING))
        page = client.get(page.url)
    problems = re.findall(rb'class="problem" role="alert"><p>([^<]*)', page.content)
    if problems or page.is_error:
        raise SystemExit(f"{path}: {page.status_code} {problems}")
    return page


def _loaded(subject):
    from plomada.models.local.pretrained import Pretrained

    if isinstance(subject, Pretrained):
        subject._try_out()
    return subject


INTERFACES = {"App": in_the_app, "CLI": in_a_terminal, "Python": in_python}
