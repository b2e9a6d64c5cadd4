// Makes a large photo small enough for any broker and any device, before it is sent.

export const COMMON_LIMIT_BYTES = 2_000_000; // Mosquitto 2.1 takes no larger message unless it is told to.
const ROOM_BYTES = 10_000; // The limit counts the topic too.
const LONGEST_SIDE_PX = 3200; // A page of many grids needs this; the device reads far less.
const MOST_PIXELS = LONGEST_SIDE_PX ** 2; // A small file can hold more pixels than a small Pi has memory for.
const SHORTEST_SIDE_PX = 640;
const JPEG_QUALITY = 0.9;
const STEP = 0.8;

/** A file that this browser cannot decode, such as a PDF, is given back as it is. */
export async function shrink(file, limit) {
  const mostBytes = Math.min(limit, COMMON_LIMIT_BYTES) - ROOM_BYTES;
  const picture = await createImageBitmap(file).catch(() => null);
  if (!picture) return file;
  if (file.size <= mostBytes && picture.width * picture.height <= MOST_PIXELS) {
    picture.close();
    return file;
  }
  const longest = Math.max(picture.width, picture.height);
  let side = Math.min(longest, LONGEST_SIDE_PX);
  let small = await asJpeg(picture, side / longest);
  while (small?.size > mostBytes && side * STEP > SHORTEST_SIDE_PX) {
    side *= STEP;
    small = await asJpeg(picture, side / longest);
  }
  picture.close();
  return small ?? file;
}

function asJpeg(picture, scale) {
  const canvas = document.createElement("canvas");
  canvas.width = Math.round(picture.width * scale);
  canvas.height = Math.round(picture.height * scale);
  const context = canvas.getContext("2d");
  context.fillStyle = "white"; // A transparent background would turn black.
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingQuality = "high";
  context.drawImage(picture, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", JPEG_QUALITY));
}
