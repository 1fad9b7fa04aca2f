// A plain renderer in double precision, to hold the kernel to: every ray against every triangle.
import { linearToByte } from "../../src/image/color.js";
import { blendColors, Framebuffer, mat4, vec3 } from "../../src/index.js";

const { add, addScaled, cross, dot, normalize, scale, subtract } = vec3;

function worldTriangles(scene) {
  return scene.objects.flatMap(({ mesh, world, materials }) =>
    Array.from({ length: mesh.count }, (_, index) => {
      const vertices = [0, 1, 2].map((corner) => mesh.indices[3 * index + corner]);
      const given = mesh.attributes.normals;
      const normalAt = (vertex, corner) => vec3.at(given.values, given.indices?.[3 * index + corner] ?? vertex);
      return {
        corners: vertices.map((vertex) => mat4.transformPoint(world.matrix, mesh.vertex(vertex))),
        normals: given && vertices.map(normalAt).map((normal) => mat4.transformDirection(world.normalMatrix, normal)),
        material: materials[mesh.attributes.materialIndices?.[index] ?? 0],
      };
    }),
  );
}

function firstHit(triangles, origin, direction, from, to) {
  let best = null;
  for (const triangle of triangles) {
    const [a, b, c] = triangle.corners;
    const facet = cross(subtract(b, a), subtract(c, a));
    const distance = dot(subtract(a, origin), facet) / dot(direction, facet);
    if (!(distance > from && distance < (best?.distance ?? to))) continue;
    const point = addScaled(origin, direction, distance);
    const share = (p, q) => dot(cross(subtract(p, point), subtract(q, point)), facet) / dot(facet, facet);
    const weights = [share(b, c), share(c, a), share(a, b)];
    if (weights.every((weight) => weight >= 0)) best = { ...triangle, distance, point, facet, weights };
  }
  return best;
}

const reflect = (direction, normal) => addScaled(direction, normal, -2 * dot(direction, normal));
const times = (a, b) => a.map((value, channel) => value * b[channel]);

function shade(world, hit, direction, bounces) {
  const { material, point } = hit;
  const facet = scale(hit.facet, -Math.sign(dot(hit.facet, direction)));
  const smooth =
    hit.normals?.reduce((sum, normal, corner) => addScaled(sum, normal, hit.weights[corner]), vec3.ZERO) ?? facet;
  const normal = normalize(scale(smooth, Math.sign(dot(smooth, facet))));
  let color = add(material.emissive, scale(times(material.ambient, material.color), world.scene.ambient));
  for (const light of world.scene.lights) {
    const [x, y, z, w] = light.source;
    const toLight = subtract([x, y, z], scale(point, w));
    const facing = dot(normal, normalize(toLight));
    if (facing <= 0 || (world.shadows && firstHit(world.triangles, point, toLight, 1e-9, w ? 1 : Infinity))) continue;
    const highlight = Math.max(0, dot(reflect(normalize(toLight), normal), direction)) ** material.shininess;
    const reflected = addScaled(scale(material.color, material.diffuse * facing), material.specular, highlight);
    color = addScaled(color, times(reflected, light.color), light.intensity);
  }
  color = color.map((value) => Math.min(1, value));
  if (material.opacity < 1) color = blendColors(color, follow(world, point, direction, bounces), material.opacity);
  if (material.reflect === 0 || bounces === 4) return color;
  return blendColors(follow(world, point, reflect(direction, normal), bounces + 1), color, material.reflect);
}

function follow(world, origin, direction, bounces) {
  const hit = firstHit(world.triangles, origin, direction, 1e-9, Infinity);
  return hit ? shade(world, hit, direction, bounces) : world.scene.background;
}

/** For a scene with a background and its own lights. */
export function drawReference(scene, camera, [width, height], { shadows = false } = {}) {
  const world = { scene, shadows, triangles: worldTriangles(scene) };
  const picture = new Framebuffer(width, height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const start = camera.unproject([x + 0.5, y + 0.5, camera.near], picture);
      const direction = normalize(subtract(camera.unproject([x + 0.5, y + 0.5, camera.near + 1], picture), start));
      picture.data.set([...follow(world, start, direction, 0).map(linearToByte), 255], 4 * (y * width + x));
    }
  }
  return picture;
}
