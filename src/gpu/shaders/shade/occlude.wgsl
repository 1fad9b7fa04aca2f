// Looks ambient occlusion up in the map that the kernel has made of the picture.

fn occlusionAt(position: vec3f) -> f32 {
  const MATRIX = OcclusionMap_toTexels;
  let toTexels = mat4x4f(vec4At(MATRIX), vec4At(MATRIX + 16), vec4At(MATRIX + 32), vec4At(MATRIX + 48));
  let projected = toTexels * vec4f(position, 1);
  let size = vec2f(vec2u(wordAt(OcclusionMap_width), wordAt(OcclusionMap_height)));
  let place = clamp(projected.xy / projected.w, vec2f(-1), size);
  let depth = projected.z / projected.w;
  let depthPerTexel = depth * floatAt(OcclusionMap_texelSpread) + floatAt(OcclusionMap_texelSize);
  let strides = vec2i(8, 2 * i32(wordAt(OcclusionMap_stride)));
  var weights = UNOCCLUDED_WEIGHT;
  var occlusion = 0.0;
  for (var corner = 0; corner < 4; corner++) {
    let step = vec2i(corner & 1, corner >> 1);
    let texel = vec2At(wordAt(OcclusionMap_texels) + bitcast<u32>(dot(vec2i(floor(place)) + step, strides)));
    let nearness = 1 - abs(fract(place) - vec2f(step));
    // A texel counts for less the further its depth is from the point's own.
    let weight = nearness.x * nearness.y / squared(1 + squared((texel.x - depth) / depthPerTexel) / 4);
    weights += weight;
    occlusion += weight * texel.y;
  }
  return occlusion / weights;
}
