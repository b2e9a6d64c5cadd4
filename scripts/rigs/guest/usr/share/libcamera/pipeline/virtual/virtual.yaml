%YAML 1.1
---
# A camera that shows the JPEGs in the shared folder.
"Virtual0":
  model: "Virtual camera"
  frames:
    path: "/rig/frames"
  supported_formats:
  - width: 1280
    height: 720
    frame_rates: [5, 5]
