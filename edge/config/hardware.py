"""The [camera], [display], [button] and [led] tables of the configuration. Imports no device library."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Pin = Annotated[int, Meta(ge=0, le=511, description="BCM GPIO number: 17 is pin 11 of the header")]
Share = Annotated[float, Meta(ge=0, le=1)]
Chip = Annotated[str, Meta(description="GPIO chip, such as /dev/gpiochip0; empty finds the Pi's header")]

WHOLE_PICTURE = (0.0, 0.0, 1.0, 1.0)
LEAST_CROP = 0.05  # No puzzle can be read in a narrower strip.


class CameraSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """Where frames come from."""

    source: Annotated[
        str, Meta(min_length=1, description="picamera, a USB camera (0 or /dev/video0), a URL, a file or a folder")
    ] = "picamera"
    fps: Annotated[float, Meta(ge=1, le=60, description="frames a second; a video plays at its own rate")] = 15.0
    rotation: Annotated[Literal[0, 90, 180, 270], Meta(description="degrees to turn the picture clockwise")] = 0
    flip: Annotated[bool, Meta(description="undo a mirror between the camera and the page")] = False
    slide_s: Annotated[float, Meta(ge=0.1, le=3600, description="seconds that each photo of a folder is shown")] = 5.0
    crop: Annotated[
        tuple[Share, Share, Share, Share],
        Meta(description="the part that is used: left, top, right and bottom, as shares of the upright picture"),
    ] = WHOLE_PICTURE
    ca_file: Annotated[
        str, Meta(description="PEM file of an https or rtsps camera's own certificate; empty for the system's list")
    ] = ""

    def __post_init__(self) -> None:
        left, top, right, bottom = self.crop
        if round(min(right - left, bottom - top), 6) < LEAST_CROP:
            raise ValueError(
                f"crop keeps too little: of [left, top, right, bottom], the last two must be {LEAST_CROP} or more "
                "above the first two. [0.25, 0, 0.75, 1] keeps the middle half"
            )


class DisplaySettings(Struct, frozen=True, forbid_unknown_fields=True):
    """The HDMI screen."""

    device: Annotated[str, Meta(description="framebuffer to draw on, such as /dev/fb0; empty for none")] = ""


class ButtonSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """A push button between a GPIO pin and ground."""

    enabled: Annotated[bool, Meta(description="whether to watch the pin")] = False
    pin: Pin = 17
    chip: Chip = ""
    debounce_ms: Annotated[int, Meta(ge=0, le=200, description="a press or release must last this long")] = 20
    long_press_s: Annotated[float, Meta(ge=0.3, le=10, description="holding this long steps the reveal mode")] = 1.5


class LedSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """An LED and its resistor between a GPIO pin and ground."""

    enabled: Annotated[bool, Meta(description="whether to drive the pin")] = False
    pin: Pin = 27
    chip: Chip = ""
