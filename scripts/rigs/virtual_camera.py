"""Fits the real picamera2 to libcamera's virtual camera. The test VM imports it along with picamera2."""

import os
from pathlib import Path
from threading import Event
from typing import Any

import libcamera
from picamera2 import CompletedRequest, Picamera2
from picamera2.allocators import DmaAllocator

HANG = Path("/run/camera-hangs")  # while this exists, a capture blocks for good, whatever its time limit
MISSING = Path("/run/camera-missing")  # while this exists, a search for cameras finds none
PLANE_SHARES = {"YUV420": (4, 1, 1), "NV12": (4, 2)}  # in quarters of the luma plane
allocate_whole, dispatch = DmaAllocator.allocate, Picamera2.dispatch_functions
metadata, manager = CompletedRequest.get_metadata, libcamera.CameraManager.singleton


def with_planes(whole: Any, lengths: list[int]) -> Any:
    planes, offset = [], 0
    for length in lengths:
        plane = libcamera.FrameBuffer.Plane()
        plane.fd, plane.offset, plane.length = whole.planes[0].fd, offset, length
        planes.append(plane)
        offset += length
    return libcamera.FrameBuffer(planes)


def allocate_planes(allocator: Any, configuration: Any, use_case: Any) -> None:
    """picamera2 describes a frame as one block, and the virtual camera wants a plane for each colour."""
    allocate_whole(allocator, configuration, use_case)
    for stream in configuration:
        quarter = stream.stride * stream.size.height // 4
        lengths = [share * quarter for share in PLANE_SHARES[str(stream.pixel_format)]]
        buffers = allocator.frame_buffers[stream.stream]
        for index, whole in enumerate(buffers):
            buffers[index] = split = with_planes(whole, lengths)
            allocator.mapped_buffers[split] = allocator.mapped_buffers.pop(whole)
            allocator.mapped_buffers_used[split.planes[0].fd] = False
            allocator.libcamera_fds.append(split.planes[0].fd)


def dispatch_or_hang(*arguments: Any, **options: Any) -> Any:
    if HANG.exists():
        Event().wait()
    return dispatch(*arguments, **options)


def start_manager() -> Any:
    os.environ["LIBCAMERA_PIPELINES_MATCH_LIST"] = "uvcvideo" if MISSING.exists() else "virtual"
    return manager()


libcamera.CameraManager.singleton = staticmethod(start_manager)
DmaAllocator.allocate = allocate_planes
Picamera2.dispatch_functions = dispatch_or_hang
# What a sensor would report.
Picamera2._get_raw_modes = lambda _: [{"format": "YUV420", "size": (1280, 720)}]
CompletedRequest.get_metadata = lambda request: {"ExposureTime": 10_000, **metadata(request)}
