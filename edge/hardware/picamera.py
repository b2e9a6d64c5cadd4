"""A Raspberry Pi camera module, through picamera2."""

import importlib.util
import logging
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import ModuleType
from typing import Any

from edge.config.hardware import CameraSettings
from edge.hardware.frames import LEAST_SENSOR_FPS, CameraError, Frame, YuvFrame

log = logging.getLogger(__name__)
Size = tuple[int, int]

BINNED_WIDTH_PX = 2400  # Every module has a full-view mode at half its sensor's size, and none is wider than this.
READING_WIDTHS_PX = (1920, 1280, 640)  # These are tried in turn when memory for the buffers cannot be had.
SINGLE_STREAM_WIDTH_PX = 1280  # A picture up to this wide is cheap enough to track as it is.
BUFFERS = 3  # One is being filled, one queued and one copied. A Zero 2 W has little contiguous memory.
FRAME_TIMEOUT_S = 4.0  # Without one, a capture from a camera with a loose cable waits for ever.
PIPELINE_FILE = "LIBCAMERA_RPI_CONFIG_FILE"
IS_PIPELINE_FILE_THE_OWNERS = PIPELINE_FILE in os.environ  # Otherwise picamera2 sets it, as it is imported.


class NoModuleError(CameraError):
    """libcamera sees no camera module, though it may see USB cameras."""


class PiCamera:
    """Configured once with the whole field of view: a sharp stream to read and, where that is big, a small one."""

    def __init__(self, settings: CameraSettings) -> None:
        self.period_s = 1 / settings.fps
        self._settings = settings
        self._camera: Any = None
        self._widths: dict[str, int] = {}
        self._failed_widths: set[int] = set()  # Each is logged once, or the retries would write to the card for ever.

    def open(self) -> None:
        for width in READING_WIDTHS_PX:
            with _reported("The camera could not be opened; is another program using it?"):
                self._camera = _find_camera()
            try:
                return self._start(width)
            except (OSError, RuntimeError, MemoryError) as error:
                if width not in self._failed_widths:
                    log.warning("The camera did not start at up to %d pixels wide: %s", width, error)
                self._failed_widths.add(width)
                self.close()
        raise CameraError("The camera did not start at any size; it may be short of memory, which a reboot frees")

    def read(self, sharp: bool = False, fresh: bool = False) -> Frame:
        if self._camera is None:
            raise CameraError("The camera is not open")
        with _reported("The camera stopped sending frames; check its ribbon cable"):
            request = self._camera.capture_request(wait=FRAME_TIMEOUT_S, flush=fresh or None)
            try:
                return self._copy(request, sharp)
            finally:
                request.release()

    def close(self) -> None:
        camera = self._camera
        self._camera = None
        if camera is not None:
            camera.cancel_all_and_flush()  # Closing would queue behind a capture that timed out.
            camera.close()

    def _start(self, width: int) -> None:
        from libcamera import ColorSpace

        camera = self._camera
        mode = full_view_mode(camera.sensor_resolution)
        main = _narrowed(mode, width)
        lores = _narrowed(main, main[0] // 2) if main[0] > SINGLE_STREAM_WIDTH_PX else None
        wanted = camera.create_video_configuration(
            main={"format": "YUV420", "size": main},
            lores=lores and {"format": "YUV420", "size": lores},
            raw=None,
            colour_space=ColorSpace.Smpte170m(),  # OpenCV converts from this. From 720p up the default is Rec. 709.
            sensor={"output_size": mode},
            buffer_count=BUFFERS,
            controls=self._controls(),
        )
        camera.configure(wanted)
        self._widths = _stream_widths(camera.camera_configuration())
        camera.start()

    def _controls(self) -> dict[str, Any]:
        """Only those that this camera has: any other is an error."""
        from libcamera import controls

        wanted = {
            "AfMode": controls.AfModeEnum.Continuous,
            "AfRange": controls.AfRangeEnum.Full,  # The default range stops short of a page held close.
            "FrameDurationLimits": (round(1e6 / max(self._settings.fps, LEAST_SENSOR_FPS)),) * 2,
        }
        return {name: value for name, value in wanted.items() if name in self._camera.camera_controls}

    def _copy(self, request: Any, sharp: bool) -> Frame:
        def stream(name: str, detail: Frame | None = None) -> Frame:
            return YuvFrame(request.make_array(name), self._widths[name], self._settings, detail)

        if "lores" not in self._widths:
            return stream("main")
        return stream("lores", stream("main") if sharp else None)


def full_view_mode(sensor: Size) -> Size:
    """The binned mode that sees the whole scene. Left to choose, libcamera takes a cropped one for small outputs."""
    width, height = sensor
    while width > BINNED_WIDTH_PX:
        width, height = width // 2, height // 2
    return width, height


def _narrowed(size: Size, width: int) -> Size:
    """At most `width` wide, in the same shape, with the even sides that YUV420 needs."""
    scale = min(1, width / size[0])
    return round(size[0] * scale / 2) * 2, round(size[1] * scale / 2) * 2


def _stream_widths(configuration: dict[str, Any]) -> dict[str, int]:
    """What the camera really gives, which it may have adjusted without a word."""
    streams = {name: configuration[name] for name in ("main", "lores") if configuration.get(name)}
    for stream in streams.values():
        if stream["format"] != "YUV420":
            raise CameraError(f"This camera gives {stream['format']}; name a USB camera by its device, as /dev/video0")
    return {name: stream["size"][0] for name, stream in streams.items()}


def _find_camera() -> Any:
    picamera = _import_picamera2()
    if _has_mistaken_the_board():
        _forget_picamera2(picamera)
        picamera = _import_picamera2()
    # picamera2 lists USB cameras last, and tells them by this part of their id.
    if all("/usb" in camera.get("Id", "") for camera in picamera.global_camera_info()):
        with suppress(AttributeError):  # It is private, but the only way to make libcamera search again.
            picamera._cm.reset()
        raise NoModuleError("No camera found: check its ribbon cable, and `rpicam-hello --list-cameras`")
    try:
        return picamera()
    except RuntimeError as error:
        _close_leaked_pipe(error)
        raise


def _import_picamera2() -> Any:
    """Before 0.3.34 it imports PyAV, which takes much memory and serves only to record. It is given an empty one."""
    stand_in = ModuleType("av")
    sys.modules.setdefault("av", stand_in)
    try:
        from picamera2 import Picamera2
    except ImportError as error:
        raise CameraError(f"The Pi camera needs picamera2: sudo apt install python3-picamera2 ({error})") from error
    finally:
        if sys.modules["av"] is stand_in:
            del sys.modules["av"]
    return Picamera2


def _has_mistaken_the_board() -> bool:
    """picamera2 tells the board once, on import, by its video devices. Early in a boot a Pi 5 may not have them yet.

    It is then taken for an older board, whose pipeline file libcamera refuses. So the test is run again, on a copy.
    """
    imported = sys.modules.get("picamera2.platform")
    if not (imported and imported.__spec__ and imported.__spec__.loader):
        return False
    again = importlib.util.module_from_spec(imported.__spec__)
    imported.__spec__.loader.exec_module(again)
    return bool(imported.get_platform().name == "VC4" and again.get_platform().name != "VC4")


def _forget_picamera2(picamera: Any) -> None:
    with suppress(AttributeError):
        picamera._cm._cms = None  # libcamera reads the pipeline file again only once nobody holds its manager.
    if not IS_PIPELINE_FILE_THE_OWNERS:
        os.environ.pop(PIPELINE_FILE, None)
    for name in [name for name in sys.modules if name.partition(".")[0] == "picamera2"]:
        del sys.modules[name]


def _close_leaked_pipe(error: Exception) -> None:
    """A constructor that fails, as it does when the camera is busy, never closes the pipe that it has made."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        unfinished: Any = frame.f_locals.get("self")
        if isinstance(getattr(unfinished, "notifyme_w", None), int) and not unfinished.is_open:
            unfinished.notifymeread.close()
            os.close(unfinished.notifyme_w)
            return


@contextmanager
def _reported(message: str) -> Iterator[None]:
    try:
        yield
    except (OSError, RuntimeError, IndexError) as error:  # A timeout is an OSError. Old versions raise IndexError.
        raise CameraError(f"{message} ({str(error) or type(error).__name__})") from error
