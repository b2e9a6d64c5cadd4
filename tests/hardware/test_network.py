import ssl
import subprocess
import traceback
from contextlib import closing
from urllib.parse import quote

import numpy as np
import pytest

from edge.config.hardware import CameraSettings
from edge.hardware import multipart, stream
from edge.hardware.frames import CameraError, SourceError
from edge.hardware.sources import describe, open_source
from tests.hardware.conftest import TORN_JPEGS, plain
from tests.support.cameras import FRAMINGS, PASSWORD, USER, CameraServer, ScriptedCamera, as_jpeg, framed
from tests.support.waiting import free_port, wait_until

DARK = plain(40)
LIGHT = plain(200)


@pytest.fixture(params=["rtsp", "mjpeg", "still"])
def server(request, tmp_path):
    server = CameraServer(request.param, tmp_path, DARK)
    yield server
    server.stop()


@pytest.fixture
def scripted():
    with ScriptedCamera(as_jpeg(DARK)) as camera:
        yield camera


@pytest.fixture
def certificate(tmp_path):
    """A self-signed one for 127.0.0.1, and its key."""
    files = str(tmp_path / "camera.pem"), str(tmp_path / "key.pem")
    names = ["-subj", "/CN=camera", "-addext", "subjectAltName=IP:127.0.0.1"]
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", files[1]]
    subprocess.run(["openssl", "req", "-x509", *names, *key, "-out", files[0]], check=True, capture_output=True)
    return files


def opened(url, **settings):
    source = open_source(CameraSettings(url, **settings))
    source.open()
    return closing(source)


def shows(source, picture):
    return abs(source.read().grey.mean() - picture.mean()) < 10


def failure(source):
    """Frames that were on their way may come first."""
    with pytest.raises(CameraError) as caught:
        for _ in range(1000):
            source.read()
    return "".join(traceback.format_exception(caught.value))


def refusal(url):
    with pytest.raises(CameraError) as caught, opened(url):
        pass
    return "".join(traceback.format_exception(caught.value))


def test_a_drop_is_reported_and_the_camera_is_found_again(server, capfd):
    with opened(server.url()) as source:
        assert shows(source, DARK)
        server.stop()
        said = failure(source) + refusal(server.url())
        assert f"127.0.0.1:{server.port} cannot be reached (Connection refused)" in said
        server.show(LIGHT)
        server.start()
        source.open()
        assert shows(source, LIGHT)
    assert "hunter2" not in said and capfd.readouterr() == ("", "")


def test_a_stall_is_reported_and_the_camera_is_found_again(server, capfd, monkeypatch):
    with opened(server.url()) as source:
        assert shows(source, DARK)
        server.stall()
        with monkeypatch.context() as patch:
            patch.setattr(stream, "STALL_S", 0.5)
            said = failure(source)
        server.resume()
        source.open()
        assert shows(source, DARK)
    assert ("does not answer in time" if server.kind == "still" else "stopped sending frames") in said
    assert "hunter2" not in said and capfd.readouterr() == ("", "")


def test_a_wrong_password_is_named_as_the_cause_and_never_shown(server, capfd):
    said = refusal(server.url("hunter2-wrong"))
    assert "password" in said.splitlines()[-1]
    assert "hunter2" not in said and capfd.readouterr() == ("", "")


def test_video_follows_the_scene(tmp_path):
    server = CameraServer("rtsp", tmp_path, DARK)
    try:
        with opened(server.url()) as source:
            assert shows(source, DARK)
            server.show(LIGHT)
            wait_until(lambda: shows(source, LIGHT), "the new scene")
    finally:
        server.stop()


@pytest.mark.parametrize("path", ["/stream", "/capture"])
def test_frames_that_nobody_took_do_not_wait_in_line(scripted, path):
    with opened(scripted.url + path) as source:
        assert shows(source, DARK)
        if path == "/stream":
            unread = scripted.sent + 20
            wait_until(lambda: scripted.sent > unread, "20 frames")
        scripted.current = as_jpeg(LIGHT)
        assert any(shows(source, LIGHT) for _ in range(10))


@pytest.mark.parametrize("tear", TORN_JPEGS)
def test_torn_frames_are_skipped(scripted, tear):
    with opened(scripted.url + "/stream") as source:
        scripted.queued = [TORN_JPEGS[tear]] * 3
        scripted.current = as_jpeg(LIGHT)
        while (grey := source.read().grey).mean() < 190:
            assert np.array_equal(grey, DARK[..., 0])


def test_a_still_that_never_opens_says_why(scripted):
    scripted.current = scripted.current[:300]
    with opened(scripted.url + "/capture") as source:
        assert "truncated or damaged" in failure(source)


@pytest.mark.parametrize(
    ("path", "cause"), [("/", "a web page"), ("/gone", "status 404"), ("/broken", "500: it is busy")]
)
def test_a_wrong_path_is_explained_without_its_query(scripted, path, cause):
    secret = "hunter" + "2"
    said = refusal(f"{scripted.url}{path}?pwd={secret}")
    assert cause in said and secret not in said


@pytest.mark.parametrize("path", ["/stream", "/capture"])
def test_https_needs_a_trusted_certificate(certificate, monkeypatch, path):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(*certificate)
    with ScriptedCamera(as_jpeg(DARK), tls) as camera:
        assert "not trusted" in refusal(camera.url + path)
        by_another_name = camera.url.replace("127.0.0.1", "localhost") + path
        with opened(by_another_name, ca_file=certificate[0]) as source:
            assert shows(source, DARK)
        monkeypatch.setenv("SSL_CERT_FILE", certificate[0])
        assert "not valid for 'localhost'" in refusal(by_another_name)
        with opened(camera.url + path) as source:
            assert shows(source, DARK)


def test_rtsps_needs_a_trusted_certificate(tmp_path, certificate):
    server = CameraServer("rtsp", tmp_path, DARK, certificate)
    try:
        assert "ca_file" in refusal(server.url())
        with opened(server.url(), ca_file=certificate[0]) as source:
            assert shows(source, DARK)
        with pytest.raises(SourceError, match=r"ca_file .*absent"):
            opened(server.url(), ca_file=str(tmp_path / "absent"))
    finally:
        server.stop()


@pytest.mark.parametrize(("scheme", "cause"), [("https", "not speak TLS"), ("rtsp", "not speak RTSP")])
def test_the_wrong_scheme_is_named(scripted, scheme, cause):
    assert cause in refusal(scripted.url.replace("http", scheme) + "/stream")


def test_a_missing_login_is_named(server):
    assert "asks for a login" in refusal(server.url().partition(USER)[0] + server.url().rpartition("@")[2])


def signed(camera, password):
    return camera.url.replace("//", f"//{USER}:{quote(password, safe='')}@")


@pytest.mark.parametrize("path", ["/stream", "/capture?size=2"])
@pytest.mark.parametrize("algorithm", ["MD5", "SHA-256"])
def test_a_digest_login_works_and_a_wrong_one_is_tried_once(scripted, algorithm, path):
    scripted.digest = algorithm
    with opened(signed(scripted, PASSWORD) + path) as source:
        assert shows(source, DARK) and shows(source, DARK)
    assert "asks for a login" in refusal(scripted.url + path)
    assert "refuses the user name or password" in refusal(signed(scripted, "wrong") + path)
    assert scripted.failed_logins == 1


def test_a_login_that_we_cannot_give_is_named(scripted):
    scripted.digest = "SHA-512-256"
    assert "kind of login" in refusal(signed(scripted, PASSWORD) + "/stream")


@pytest.mark.parametrize("framing", FRAMINGS)
def test_every_framing_of_a_stream_is_read(scripted, framing):
    scripted.framing = framing
    with opened(scripted.url + "/stream") as source:
        assert shows(source, DARK)


@pytest.mark.parametrize("framing", FRAMINGS)
@pytest.mark.parametrize("size", [1, 7, 10**6])
def test_a_stream_gives_the_same_pictures_however_it_is_cut_up(framing, size):
    sent = [as_jpeg(DARK), as_jpeg(LIGHT)] * 2
    data = b"".join(framed(jpeg, framing) for jpeg in sent)
    chunks = (data[start : start + size] for start in range(0, len(data), size))
    assert list(filter(None, multipart.jpegs(chunks)))[:3] == sent[:3]


@pytest.mark.parametrize(
    "rest", ["admin:hunter2@{}/live", "admin:p@hunter2@{}", "{}/user=a_password=hunter2", "{}/?p=hunter2"]
)
def test_only_the_host_is_ever_named(rest):
    host = f"127.0.0.1:{free_port()}"
    assert describe(CameraSettings("rtsp://" + rest.format(host))) == f"rtsp://{host}"


@pytest.mark.parametrize(
    "url",
    [
        "rtsp://admin:hunter2/x@127.0.0.1/live",
        "rtsp://admin:22#hunter2@127.0.0.1/live",
        "rtsp://admin:p@hunter2?@127.0.0.1/live",
        "rstp://admin:hunter2@127.0.0.1/live",
        "rtsp:/admin:hunter2@127.0.0.1/live",
        "admin:hunter2@127.0.0.1/live",
        "http://admin:hunter2@/live",
        "http://admin:[hunter2]@127.0.0.1:x/",
    ],
)
def test_a_mistyped_url_is_refused_at_once_and_not_quoted(url):
    with pytest.raises(SourceError) as caught:
        open_source(CameraSettings(url))
    assert "hunter2" not in "".join(traceback.format_exception(caught.value)) + describe(CameraSettings(url))
