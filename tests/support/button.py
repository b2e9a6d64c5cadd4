"""A person at the button, who goes by what the screen shows."""

from edge.config.hardware import ButtonSettings, DisplaySettings

AT_THE_DESK = {"display": DisplaySettings("/dev/fb0"), "button": ButtonSettings(enabled=True)}  # Sections of a Config.
TAP = "press", "tap"
HOLD = "press", "long_press", "release"


def choose(device, choice):
    """`device` has `button(*gestures)` and `display`, as a Simulation does."""
    question = device.display.question
    for _ in range((question.choices.index(choice) - question.chosen) % len(question.choices)):
        device.button(*TAP)
    device.button(*HOLD)


def answer(device, choice: str):
    """Tells the open question what is in its cell: a symbol, or "Empty"."""
    guess = device.display.question.guess
    if guess:
        choose(device, "Yes" if guess == choice else "No")
    if guess != choice:
        choose(device, choice)
