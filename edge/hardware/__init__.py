"""Cameras, the button, the LED and the framebuffer: the only importers of device libraries."""
