// Why what is far away looks small.
import { fromHex } from "../../image/color.js";
import type { Vec3 } from "../../math/vec3.js";
import { Mesh } from "../../mesh/mesh.js";
import { Label } from "../../scene/label.js";
import { SceneObject } from "../../scene/object.js";
import { Scene } from "../../scene/scene.js";
import { COLORS, NOTHING, paint, rectangle, type Stage } from "./props.js";

/** The hole is at the origin, and the film this far behind it. */
const FILM = 3;
const WALL = 0.16;
/** Half of the height of the box, of the hole, and of the arrow. */
const [BOX, HOLE, ARROW] = [2.3, 0.32, 1.7];
const DISTANCE = { least: 2.7, most: 6.7 };
/** From y = -1 to 1. */
const UPRIGHT_ARROW = new Mesh({
  positions: [-0.1, -1, 0, 0.1, -1, 0, 0.1, 0.35, 0, -0.1, 0.35, 0, -0.36, 0.35, 0, 0.36, 0.35, 0, 0, 1, 0],
  indices: [0, 1, 2, 0, 2, 3, 4, 5, 6],
});

/** A pinhole camera, cut open. An arrow moves away from it and back, and its picture on the film shrinks and grows. */
export function pinhole(): Stage {
  const scene = new Scene();
  const back = -FILM - 0.75;
  for (const side of [-1, 1]) {
    scene.add(rectangle([back, side * BOX], [WALL / 2, side * (BOX + WALL)], COLORS.gray));
    scene.add(rectangle([-WALL / 2, side * HOLE], [WALL / 2, side * BOX], COLORS.gray));
  }
  scene.add(rectangle([back, -BOX], [-FILM + 0.75, BOX], 0xe8e6f0));
  scene.add(new Label("film", { position: [-FILM, BOX + 0.6, 0] }));
  scene.add(new Label("pinhole", { position: [0, BOX + 0.6, 0] }));
  const [arrow, picture] = [0, 1].map(() => scene.add(new SceneObject(UPRIGHT_ARROW, paint(COLORS.red))));
  const name = scene.add(new Label("object", { color: fromHex(COLORS.red) }));
  const rays = scene.add(new SceneObject(NOTHING, paint(COLORS.yellow)));
  return {
    scene,
    play(pose, seconds) {
      const distance = DISTANCE.least + ((DISTANCE.most - DISTANCE.least) * (1 - Math.cos(0.9 * seconds))) / 2;
      const onFilm = (ARROW * FILM) / distance;
      pose.transformOf(arrow).set({ position: [distance, 0, 0], scale: ARROW });
      pose.transformOf(picture).set({ position: [-FILM, 0, 0.02], rotation: [0, 0, Math.PI], scale: onFilm });
      pose.transformOf(name).set({ position: [distance, BOX + 0.6, 0] });
      const ends = [-1, 1].flatMap((side): Vec3[] => [
        [distance, side * ARROW, 0.01],
        [-FILM, -side * onFilm, 0.01],
      ]);
      pose.setMesh(rays, new Mesh({ primitive: "lines", positions: ends }));
    },
  };
}
