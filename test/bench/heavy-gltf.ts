// npm run bench:gltf -- [textures | meshes]
// CPU time and peak memory of `rastty` on the two kinds of glTF that are heavy for their size: one with four 8k
// textures, as PNG and as JPEG, and one with 50,000 meshes. It needs GNU time and ImageMagick.
import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { encodePng } from "../../src/image/png.js";
import { GltfBuilder } from "../formats/gltf/builder.js";
import { RASTTY } from "../support/paths.js";
import { crowdedGlb } from "./large-models.js";

const SIDE = 8192;
const MESHES = 50_000;
const folder = mkdtempSync(join(tmpdir(), "rastty-bench-"));

function write(name, content) {
  writeFileSync(join(folder, name), content);
  return name;
}

function texturedModels() {
  const data = new Uint8Array(4 * SIDE * SIDE).fill(255);
  for (let at = 0; at < data.length; at += 4) data[at] = (at >> 6) ^ (at >> 19);
  write("0.png", encodePng({ width: SIDE, height: SIDE, data }));
  execFileSync("convert", ["0.png", "0.jpg"], { cwd: folder });
  return ["png", "jpg"].map((extension) => {
    const model = new GltfBuilder();
    model.addNormalMap();
    const numbers = [0, 1, 2, 3];
    for (const at of numbers.slice(1)) copyFileSync(join(folder, `0.${extension}`), join(folder, `${at}.${extension}`));
    Object.assign(model.json, {
      images: numbers.map((at) => ({ uri: `${at}.${extension}` })),
      textures: numbers.map((source) => ({ source })),
      materials: numbers.map((index) => ({ pbrMetallicRoughness: { baseColorTexture: { index } } })),
      meshes: [{ primitives: numbers.map((material) => ({ ...model.primitive, material })) }],
    });
    return write(`four-8k-${extension}.glb`, model.glb());
  });
}

const crowdedModel = () => write("many-meshes.glb", crowdedGlb(MESHES));

function measure(args) {
  const command = ["-f", "%U %S %M", process.execPath, RASTTY, ...args];
  const { status, stderr, error } = spawnSync("time", command, { cwd: folder, stdio: ["ignore", "ignore", "pipe"] });
  if (status !== 0) throw new Error(`${args.join(" ")} failed: ${error ?? stderr}`);
  const [user, system, kilobytes] = String(stderr).trim().split(" ").map(Number);
  return { "CPU s": Number((user + system).toFixed(1)), MB: Math.round(kilobytes / 1024) };
}

try {
  const [only] = process.argv.slice(2);
  const models = [only === "meshes" ? [] : texturedModels(), only === "textures" ? [] : crowdedModel()].flat();
  const rows = models.flatMap((model) => [
    [`info ${model}`, measure(["info", model])],
    [`render ${model}`, measure(["render", model, "-o", "-", "--size", "80x24"])],
  ]);
  console.table(Object.fromEntries(rows));
} finally {
  rmSync(folder, { recursive: true });
}
