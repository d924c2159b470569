"""Two real servers behind a real nginx, with the configuration that the manual gives."""

import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.browser.driver import free_port, serving, wait_until_listening

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
SITE = Path(__file__).parents[2] / "docs" / "nginx.conf"

_SURROUNDINGS = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
    log_format seats '$pltool_seat $upstream_addr';
    access_log seats.log seats;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    %s
}
"""


@contextmanager
def behind_nginx():
    """Yields nginx's address, and its log of which seat each request had and where it went."""
    with serving() as first, serving() as second, tempfile.TemporaryDirectory() as folder:
        port, site = free_port(), SITE.read_text(encoding="utf-8")
        for documented, address in (("127.0.0.1:8501", first), ("127.0.0.1:8502", second)):
            site = site.replace(documented, address.removeprefix("http://"))
        site = site.replace("listen 8080", f"listen 127.0.0.1:{port}")
        Path(folder, "nginx.conf").write_text(_SURROUNDINGS % site, encoding="utf-8")
        nginx = subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
        try:
            wait_until_listening(nginx, port)
            yield f"http://127.0.0.1:{port}", Path(folder, "seats.log")
        finally:
            nginx.kill()
            nginx.wait()
