// Bundled, so that they open wherever the package is installed. The same files ship in scenes/ for people to copy.

import glass from "../../../scenes/glass.json" with { type: "json" };
import lights from "../../../scenes/lights.json" with { type: "json" };
import mirror from "../../../scenes/mirror.json" with { type: "json" };
import mirrorBall from "../../../scenes/mirror-ball.json" with { type: "json" };
import showroom from "../../../scenes/showroom.json" with { type: "json" };
import textures from "../../../scenes/textures.json" with { type: "json" };
import type { Scene } from "../../scene/scene.js";
import type { LoadObserver } from "../../scene/source.js";
import { includerOf } from "../index.js";
import { FormatError } from "../reader.js";
import { readSceneFile } from "../scene-file/index.js";

const FILES: Readonly<Record<string, object>> = {
  mirror,
  "mirror-ball": mirrorBall,
  glass,
  lights,
  textures,
  showroom,
};

export function openSceneFile(name: string, observer: LoadObserver): Promise<Scene> {
  const openNeighbor = (path: string) => Promise.reject(new FormatError({ name: path }, "a demo has no other files"));
  const bytes = Buffer.from(JSON.stringify(FILES[name]));
  const file = { name, bytes, openNeighbor, mention() {} };
  return readSceneFile(file, observer, includerOf(file));
}
