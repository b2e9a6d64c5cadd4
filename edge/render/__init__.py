"""Pictures: the overlay, the screen, printable pages and the stages of a scan."""
