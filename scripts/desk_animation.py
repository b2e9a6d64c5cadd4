"""Makes docs/images/desk.webp: the HDMI screen while the demo's film plays. `python -m scripts.desk_animation`."""

import tempfile
from pathlib import Path

import cv2
from PIL import Image

from edge.render.film.demo import end_of_a_game
from scripts.desk_rig import Rig

TARGET = Path(__file__).parents[1] / "docs" / "images" / "desk.webp"
FPS = 5
SIZE = (768, 432)
QUALITY = 55


def main() -> None:
    screens = []
    with tempfile.TemporaryDirectory() as folder:
        rig = Rig(Path(folder))
        for shot in end_of_a_game(FPS):
            rig.take(shot)
            if rig.game:
                small = cv2.resize(rig.painter.canvas, SIZE, interpolation=cv2.INTER_AREA)
                screens.append(Image.fromarray(cv2.cvtColor(small, cv2.COLOR_BGR2RGB)))
        is_finished = rig.game and rig.game.finished
        rig.close()
    if not is_finished:
        raise SystemExit("The game in the film was not finished")
    screens[0].save(TARGET, save_all=True, append_images=screens[1:], duration=1000 // FPS, loop=0, quality=QUALITY)
    print(f"{TARGET}: {len(screens)} frames, {TARGET.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
