"""The HDMI picture. A `Sight` says what is on it, `words` what it says of a game, and a `Painter` draws it."""
