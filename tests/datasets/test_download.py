import hashlib
import json
from dataclasses import replace
from types import SimpleNamespace

import pytest
import requests

from netf_cli import progress
from netf_cli.datasets import CATALOGUE, MissingData, download, fetch, load
from netf_cli.files import user_cache
from tests.datasets.examples import VALUES, brazil, put, ts_files, zipped

FILES = ts_files("Coffee")
TRAIN, TEST = FILES


@pytest.fixture
def strict(site, monkeypatch):
    """Sites refuse other agents, and first give `answers`. Waits are noted and skipped."""
    state = SimpleNamespace(answers=[], waits=[])
    serve = site.RequestHandlerClass.do_GET

    def answer(handler):
        is_ours = handler.headers["User-Agent"].startswith("netf/")
        refusal = state.answers.pop(0) if state.answers else None if is_ours else (403, {})
        if not refusal:
            return serve(handler)
        handler.send_response_only(refusal[0])
        for header in (refusal[1] | {"Date": "Thu, 01 Jan 1970 00:00:10 GMT"}).items():
            handler.send_header(*header)
        handler.end_headers()

    monkeypatch.setattr(site.RequestHandlerClass, "do_GET", answer)
    monkeypatch.setattr(download.time, "sleep", state.waits.append)
    monkeypatch.setattr(download, "_paused_until", {})
    return state


def cached():
    return sorted(path.name for path in user_cache().rglob("*") if path.is_file())


def serve_record(site, files=FILES, file_site=None):
    file_site = file_site or site
    file_site.pages |= {f"/content/{name}": data for name, data in files.items()}
    links = [{"key": name, "links": {"self": f"{file_site.url}/content/{name}"}} for name in files]
    site.pages["/records/Coffee"] = json.dumps({"files": links}).encode()


def serve_brazil(site, monkeypatch):
    site.pages["/files/Brazil"] = content = brazil()
    entry = replace(CATALOGUE["Brazil"], sha256=hashlib.sha256(content).hexdigest())
    monkeypatch.setitem(CATALOGUE, "Brazil", entry)


def test_a_set_is_downloaded_once_and_then_works_offline(site, monkeypatch, capfd):
    site.pages["/files/Coffee"] = zipped(FILES)
    reports = []
    with progress.listening(lambda *report: reports.append(report)):
        assert fetch("Coffee") == user_cache("datasets", "ucr", "Coffee.zip")
    assert ("Downloading Coffee.zip", 1, 1) in reports
    monkeypatch.setenv("NETF_OFFLINE", "1")
    coffee = load("Coffee")
    assert coffee.values.tolist() == VALUES
    assert coffee.is_test.tolist() == [False, False, True]
    assert site.requests == ["/records/Coffee", "/files/Coffee"]
    assert cached() == ["Coffee.zip"]
    assert capfd.readouterr() == ("", "")


def test_the_record_is_asked_first_and_under_our_own_name(site, strict):
    serve_record(site)
    site.pages["/files/Coffee"] = zipped(FILES)
    assert load("Coffee").values.tolist() == VALUES
    assert site.requests == ["/records/Coffee", f"/content/{TRAIN}", f"/content/{TEST}"]


@pytest.mark.parametrize(
    ("status", "headers", "seconds"),
    [
        (429, {"Retry-After": "7"}, 7),
        (429, {"Retry-After": "Thu, 01 Jan 1970 00:00:19 GMT"}, 9),
        (429, {"X-RateLimit-Reset": "21"}, 11),
        (429, {"Retry-After": "soon"}, 60),
        (503, {}, 1),
    ],
)
def test_a_busy_host_is_asked_again_when_it_says(site, strict, status, headers, seconds):
    serve_record(site)
    strict.answers += [None, (status, headers), (status, headers)]
    assert load("Coffee").values.tolist() == VALUES
    assert strict.waits == [seconds, seconds]


@pytest.mark.parametrize(("asked", "waits"), [("2", [2] * 4), ("3600", [])])
def test_a_host_that_stays_busy_gives_way(site, other_site, strict, monkeypatch, asked, waits):
    other_site.pages["/Coffee.zip"] = zipped(FILES)
    entry = replace(CATALOGUE["Coffee"], url=f"{other_site.url}/Coffee.zip")
    monkeypatch.setitem(CATALOGUE, "Coffee", entry)
    strict.answers += [(429, {"Retry-After": asked})] * (len(waits) + 1)
    assert load("Coffee").values.tolist() == VALUES
    assert strict.waits == waits


def test_the_sites_real_zip_passes(site, formats):
    site.pages["/files/Coffee"] = (formats / "Coffee.zip").read_bytes()
    assert load("Coffee").lengths.tolist() == [286] * 56


def test_a_set_with_gaps_passes(site):
    site.pages["/files/Coffee"] = zipped(FILES | {TEST: FILES[TEST].replace(b",7,", b",?,")})
    assert fetch("Coffee").is_file()


def test_r_data_with_the_right_checksum(site, monkeypatch):
    serve_brazil(site, monkeypatch)
    assert load("Brazil").values.tolist() == [3, 1, 2]
    assert cached() == ["production_Brazil.RData"]


def test_a_wrong_checksum_is_refused(site):
    site.pages["/files/Brazil"] = brazil()
    with pytest.raises(MissingData, match="checksum is wrong"):
        fetch("Brazil")
    assert cached() == []


@pytest.mark.parametrize("name", ["Brazil", "Coffee"])
def test_a_cut_off_body_leaves_nothing_and_the_next_try_works(site, monkeypatch, name):
    serve_brazil(site, monkeypatch)
    site.pages["/files/Coffee"] = zipped(FILES)
    site.cut_off.add(f"/files/{name}")
    with pytest.raises(MissingData, match="broke off"):
        fetch(name)
    assert list(user_cache().iterdir()) == []
    site.cut_off.clear()
    assert fetch(name).is_file()


BAD_ZIPS = {
    "404": (None, "HTTP status 404"),
    "html": (b"<html><body>Please sign in</body></html>", "not a zip"),
    "parent": (zipped(FILES | {"../../escaped.txt": b"x"}), "leave its folder"),
    "backslash": (zipped(FILES | {"..\\escaped.txt": b"x"}), "leave its folder"),
    "absolute": (zipped(FILES | {"/escaped.txt": b"x"}), "leave its folder"),
    "one split": (zipped({TRAIN: FILES[TRAIN]}), "TEST part is missing"),
    "text": (zipped(FILES | {TEST: FILES[TEST] + b"1,oops,3:1\n"}), "cannot be read"),
    "bit rot": (zipped(FILES).replace(b"9,7,8", b"9,7,7"), "cannot be read"),
}


@pytest.mark.parametrize(("body", "cause"), BAD_ZIPS.values(), ids=BAD_ZIPS)
def test_a_bad_zip_is_refused_and_the_other_source_still_works(site, own_data, body, cause):
    if body:
        site.pages["/files/Coffee"] = body
    with pytest.raises(MissingData, match=cause) as caught:
        fetch("Coffee")
    assert str(caught.value).endswith(f"/files/Coffee as {own_data / 'ucr' / 'Coffee.zip'}")
    assert "\n" not in str(caught.value)
    assert cached() == []
    assert not list(user_cache().parent.rglob("escaped.txt"))

    serve_record(site)
    assert load("Coffee").values.tolist() == VALUES
    assert cached() == ["Coffee.zip"]


@pytest.mark.parametrize(
    "record", [b"<html></html>", b"[]", b'{"files": []}', b'{"files": [3]}', b"\xff\xfe\xfd"]
)
def test_a_record_without_the_files(site, record):
    site.pages["/records/Coffee"] = record
    with pytest.raises(MissingData, match=r"does not list Coffee_TRAIN\.ts"):
        fetch("Coffee")


def test_a_record_whose_second_file_fails_leaves_nothing(site):
    serve_record(site)
    site.cut_off.add(f"/content/{TEST}")
    with pytest.raises(MissingData, match="broke off"):
        fetch("Coffee")
    serve_record(site, FILES | {TEST: b"<html>Too many requests</html>"})
    site.cut_off.clear()
    with pytest.raises(MissingData, match="cannot be read"):
        fetch("Coffee")
    assert cached() == []


def test_links_to_another_site_are_not_followed(site, other_site):
    serve_record(site, file_site=other_site)
    with pytest.raises(MissingData, match="another site"):
        fetch("Coffee")
    assert other_site.requests == []


def test_a_server_that_does_not_answer(site, monkeypatch):
    monkeypatch.setattr("netf_cli.datasets.download._TIMEOUT_SECONDS", 0.05)
    site.shutdown()  # It still holds its port, but no longer serves.
    with pytest.raises(MissingData, match="no answer"):
        fetch("M3")


def test_a_host_that_cannot_be_reached_is_waited_for_once(site, monkeypatch):
    tried = []

    def time_out(url, **_):
        tried.append(url)
        raise requests.ConnectTimeout

    monkeypatch.setattr("netf_cli.datasets.download._paused_until", {})
    monkeypatch.setattr(requests, "get", time_out)
    for name in ("Coffee", "M3"):
        with pytest.raises(MissingData, match="no answer"):
            fetch(name)
    assert tried == [CATALOGUE["Coffee"].record_url]


def test_a_cache_that_cannot_be_written(site, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("NETF_CACHE", str(tmp_path / "file"))
    with pytest.raises(MissingData, match="cannot be saved"):
        fetch("Coffee")


def test_nothing_is_requested_offline_or_for_a_set_that_is_here(site, own_data, monkeypatch):
    put(own_data / "Coffee", FILES)
    assert fetch("Coffee") == own_data / "Coffee"
    assert fetch("Synthetic") is None
    monkeypatch.setenv("NETF_OFFLINE", "1")
    with pytest.raises(MissingData, match="NETF_OFFLINE"):
        fetch("M3")
    assert site.requests == []
