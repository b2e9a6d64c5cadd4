"""Opens pictures as people have them, and says plainly why when it cannot."""

from edge.vision.loading.files import PictureFile, PictureSource, is_picture, load, load_pages, starts_as_picture
from edge.vision.loading.photo import ImageError, Photo, from_array

__all__ = [
    "ImageError",
    "Photo",
    "PictureFile",
    "PictureSource",
    "from_array",
    "is_picture",
    "load",
    "load_pages",
    "starts_as_picture",
]
