"""The web dashboard: an MQTT client that imports neither OpenCV nor the model."""
