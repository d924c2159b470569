import os
import socket
import subprocess
import sys
import time
from http.client import HTTPConnection
from urllib.parse import quote, urlsplit

import pytest

from pltool._experiment.links import MAX_LINK_LENGTH
from tests.browser.driver import free_port


@pytest.fixture(scope="module")
def announced():
    command = sys.executable, "-m", "pltool", "--no-browser", "--port", str(free_port())
    environment = os.environ | {"STREAMLIT_SERVER_BASE_URL_PATH": "/course/pl/"}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield urlsplit(next(line for line in server.stdout if "is at" in line).split()[3])
        finally:
            server.kill()


def test_the_announced_address_is_under_the_base_path(announced):
    connection = HTTPConnection(announced.netloc, timeout=60)
    connection.request("GET", announced.path)
    assert (announced.path, connection.getresponse().status) == ("/course/pl/", 200)


def test_the_longest_link_may_arrive_in_pieces(announced):
    query = quote("𝜃" * MAX_LINK_LENGTH)
    request = f"GET {announced.path}game?{query} HTTP/1.1\r\nHost: {announced.netloc}\r\n\r\n"
    with socket.create_connection((announced.hostname, announced.port), timeout=60) as client:
        for start in range(0, len(request), 10_000):
            client.sendall(request[start : start + 10_000].encode())
            time.sleep(0.002)
        assert client.recv(12) == b"HTTP/1.1 200"
