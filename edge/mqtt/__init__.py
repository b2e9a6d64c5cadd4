"""The device's MQTT interface."""
