"""When to publish unasked."""

from typing import Annotated

from msgspec import Meta, Struct


class AutoSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """When a puzzle in view is published without being asked for."""

    forget_after_s: Annotated[
        float, Meta(ge=0, le=86400, description="a puzzle out of view for this many seconds is published again")
    ] = 10.0
    give_up_after_s: Annotated[
        float,
        Meta(ge=0.1, le=600, description="a grid that holds still this many seconds unsolved is published as it is"),
    ] = 3.0
