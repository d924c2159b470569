"""Starting the app's server."""

import os
import socket
import threading
import time
import webbrowser
from pathlib import Path

import click

from pltool._cli.lessons import checked_lessons, lessons_option
from pltool._engine.core.errors import PltoolError
from pltool._experiment.links import MAX_LINK_LENGTH, MAX_REQUEST_BYTES
from pltool._lessons import OWN_LESSONS_VARIABLE
from pltool._paths import SITE
from pltool._serving.pool import WORKERS

_USUAL_PORTS = range(8501, 8521)


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), help="By default, the first free from 8501.")
@click.option("--host", default="127.0.0.1", metavar="ADDRESS", help="The address to listen on.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@lessons_option
def app(port: int | None, host: str, no_browser: bool, own_folder: Path | None) -> None:
    """Open the app."""
    if own_folder is not None:
        checked_lessons(own_folder, to_open=True)
        os.environ[OWN_LESSONS_VARIABLE] = str(own_folder.resolve())
    port = _free_port(host, [port] if port else list(_USUAL_PORTS))
    WORKERS.warm_up()
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    threading.Thread(target=_announce, args=(reachable, port, not no_browser), daemon=True).start()

    from streamlit.web.cli import main as streamlit  # slow, and no other command needs it

    _admit_long_links()
    # The other options are in .streamlit/config.toml beside app.py, for `streamlit run` too.
    options = {
        "server.address": host,
        "server.port": port,
        "server.headless": "true",
        "server.fileWatcherType": "none",
        "logger.hideWelcomeMessage": "true",
    }
    flags = [f"--{name}={value}" for name, value in options.items()]
    streamlit.main(["run", str(SITE / "app.py"), *flags], "streamlit", standalone_mode=False)


def _admit_long_links() -> None:
    """Streamlit has no option for these limits, and past its own it drops a query unannounced."""
    from streamlit.runtime.state import query_params
    from streamlit.web.server.starlette import starlette_server

    usual = starlette_server._get_uvicorn_config_kwargs
    # uvicorn's other parser, httptools, stops at 65,535 bytes.
    ours = {"http": "h11", "h11_max_incomplete_event_size": MAX_REQUEST_BYTES}
    starlette_server._get_uvicorn_config_kwargs = lambda: usual() | ours
    vars(query_params).update(
        CLIENT_STATE_QUERY_STRING_MAX_LENGTH=MAX_REQUEST_BYTES,
        CLIENT_STATE_QUERY_STRING_MAX_FIELDS=MAX_LINK_LENGTH,
    )


def _free_port(host: str, candidates: list[int]) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in candidates:
        try:
            socket.create_server((host, port), family=family).close()
        except OSError as error:
            # Python adds the address to the system's words.
            reason = (error.strerror or str(error)).partition(" (while")[0].rstrip(".")
        else:
            return port
    raise PltoolError(f"Cannot listen on {host}, port {port}: {reason}. Change --port or --host.")


def _announce(host: str, port: int, open_browser: bool) -> None:
    while True:
        try:
            socket.create_connection((host, port), timeout=1).close()
            break
        except OSError:
            time.sleep(0.05)
    from streamlit import get_option  # by now the server has read its settings

    scheme = "https" if get_option("server.sslCertFile") else "http"
    base = get_option("server.baseUrlPath").strip("/")
    url = f"{scheme}://[{host}]:{port}" if ":" in host else f"{scheme}://{host}:{port}"
    url += f"/{base}/" if base else ""
    click.echo(f"pltool is at {url} (Ctrl-C stops it)")
    if open_browser:
        webbrowser.open(url)
