import asyncio
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from streamlit.testing.v1 import AppTest

from pltool._paths import SITE


def test_a_large_upload_stays_off_the_disk(monkeypatch):
    table = b"1,2\n" * 1_000_000

    async def body():
        yield b'--cut\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n'
        yield table + b"\r\n--cut--\r\n"

    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # AppTest replaces it
    assert not AppTest.from_file(SITE / "app.py", default_timeout=60).run().exception
    monkeypatch.setattr(tempfile, "TemporaryFile", Mock(side_effect=AssertionError("on disk")))
    headers = Headers({"content-type": "multipart/form-data; boundary=cut"})
    with ThreadPoolExecutor() as threads:  # Playwright may have a loop running in this thread.
        form = threads.submit(asyncio.run, MultiPartParser(headers, body()).parse()).result()
    with form["file"].file as received:
        assert received.read() == table
