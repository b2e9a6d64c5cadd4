"""What stands in the board's place while there is no puzzle: how to reach the device, or a code that signs in."""

import cv2

from edge.render.palette import WHITE
from edge.render.screen.sight import SignInCode, Welcome
from edge.render.screen.style import BACKGROUND, CARD, MUTED, RAISED, TEXT, TONES, fitting, rounded, write
from edge.vision.types import Image

_QUIET_MODULES = 2  # The encoder leaves two around the code, and the standard asks for four.
_WELCOME_HEIGHT = 500  # On a 720p screen.


def draw_welcome(area: Image, welcome: Welcome, scale: float) -> None:
    rounded(area, CARD, round(10 * scale))
    left, right = round(36 * scale), area.shape[1] - round(36 * scale)
    top = (len(area) - round(_WELCOME_HEIGHT * scale)) // 2

    def line(text: str, size: int, y: int, colour: tuple[int, int, int] = TEXT, indent: int = 0) -> None:
        x = left + round(indent * scale)
        write(area, text, fitting(text, round(size * scale), right - x), (x, top + round(y * scale)), colour)

    line("Show me a Sudoku", 54, 50)
    line("Lay it flat, with the whole grid in view.", 26, 106, MUTED)
    for y in (160, 350):
        cv2.line(area, (left, top + round(y * scale)), (right, top + round(y * scale)), RAISED, max(1, round(scale)))
    line("On a phone or computer, open" if welcome.addresses else "Dashboard", 24, 200, MUTED)
    for number, address in enumerate(welcome.addresses or ("Not open to the network",)):
        line(address, 36, 250 + 52 * number, TONES["hint"] if welcome.addresses else TEXT)
    states = (
        (welcome.is_network_up, "The network is up", "No network: check the Wi-Fi or the cable"),
        (welcome.is_broker_up, "The MQTT broker is connected", "No MQTT broker: results wait for it"),
    )
    for number, (is_up, up, down) in enumerate(states):
        y = 400 + 54 * number
        _lamp(area, (left + round(15 * scale), top + round(y * scale)), round(15 * scale), is_up)
        line(up if is_up else down, 26, y, indent=44)


def draw_sign_in_code(area: Image, code: SignInCode, scale: float) -> None:
    """Each module is a whole number of pixels, so that its edges are sharp."""
    rounded(area, WHITE, round(10 * scale))
    modules = cv2.QRCodeEncoder.create().encode(code.link)
    side = min(area.shape[:2]) // (len(modules) + 2 * _QUIET_MODULES) * len(modules)
    if side:
        top, left = (area.shape[0] - side) // 2, (area.shape[1] - side) // 2
        enlarged = cv2.resize(modules, (side, side), interpolation=cv2.INTER_NEAREST)
        area[top : top + side, left : left + side] = enlarged[..., None]


def _lamp(area: Image, middle: tuple[int, int], radius: int, is_up: bool) -> None:
    """A tick on green, or a cross on red."""
    cv2.circle(area, middle, radius, TONES["good" if is_up else "bad"], -1, cv2.LINE_AA)
    tick = [((-0.45, 0.05), (-0.12, 0.38)), ((-0.12, 0.38), (0.48, -0.35))]
    cross = [((-0.38, -0.38), (0.38, 0.38)), ((-0.38, 0.38), (0.38, -0.38))]
    for stroke in tick if is_up else cross:
        start, end = ((middle[0] + round(x * radius), middle[1] + round(y * radius)) for x, y in stroke)
        cv2.line(area, start, end, BACKGROUND, max(1, radius // 6), cv2.LINE_AA)
