// Trilinear texture look-ups, with the level chosen from how much of the texture a sample's ray cone covers.
// They read the kernel's mipmaps as memory: a scene may have more pictures than a shader can have samplers.

/// The texture in a field of the triangle's material, or 0 if there is none to use.
fn textureIn(slot: u32, triangle: Triangle) -> u32 {
  let isUsable = hasFlag(triangle.material, MaterialFlag_textured) && isSetAt(triangle.instance + Instance_uvs);
  return select(0, wordAt(triangle.material + slot), isUsable);
}

/// Without its texture the factor, usually white, would light up the whole surface.
fn emissiveFactorOf(triangle: Triangle) -> vec3f {
  let hasTexture = wordAt(triangle.material + Material_emissiveTexture) == textureIn(Material_emissiveTexture, triangle);
  return select(vec3f(), vec3At(triangle.material + Material_emissive), hasTexture);
}

/// A column for each corner, after the texture's transform.
fn coordinatesOf(texture: u32, triangle: Triangle) -> mat3x2f {
  let second = wordAt(triangle.instance + Instance_secondUvs);
  let uvs = select(wordAt(triangle.instance + Instance_uvs), second, second != 0 && isSetAt(texture + Texture_uvSet));
  let addresses = attributeAddresses(triangle, uvs, 8);
  let given = mat3x3f(vec3f(vec2At(addresses.x), 1), vec3f(vec2At(addresses.y), 1), vec3f(vec2At(addresses.z), 1));
  return transpose(mat2x3f(vec3At(texture + Texture_uRow), vec3At(texture + Texture_vRow))) * given;
}

fn wrappingOf(texture: u32) -> vec2u {
  return vec2u(wordAt(texture + Texture_wrapU), wordAt(texture + Texture_wrapV));
}

fn wrap(uv: vec2f, wrapping: vec2u) -> vec2f {
  let repeated = select(abs(uv - 2 * round(uv / 2)), fract(uv), wrapping == vec2u(Wrapping_repeat));
  return saturate(select(repeated, uv, wrapping == vec2u(Wrapping_clamp)));
}

fn sizeOf(level: u32) -> vec2f {
  return vec2f(floatAt(level + MipLevel_width), floatAt(level + MipLevel_height));
}

/// The four bytes of a texel, each from 0 to 1.
fn fetchTexel(level: u32, size: vec2f, place: vec2f) -> vec4f {
  return unpack4x8unorm(wordAt(wordAt(level + MipLevel_pixels) + 4 * (u32(place.y) * u32(size.x) + u32(place.x))));
}

/// Unfiltered, which is enough for shadows and for aiming at a glow.
fn nearestTexel(texture: u32, triangle: Triangle, weights: vec3f) -> vec4f {
  let size = sizeOf(texture + Texture_levels);
  let uv = wrap(coordinatesOf(texture, triangle) * weights, wrappingOf(texture));
  return fetchTexel(texture + Texture_levels, size, min(size - 1, uv * size));
}

/// The square of how fast a value changes as the ray is moved sideways, given its rise from the first corner to the others.
fn steepness(rises: vec2f, first: vec3f, second: vec3f) -> f32 {
  // The line within the triangle along which the value stays the same.
  let level = rises.x * second - rises.y * first;
  let gradient = cross(hit.objectDirection, level) / dot(cross(first, second), hit.objectDirection);
  let inRender = gradient * mat3At(hit.triangle.instance + Instance_toObject);
  return dot(inRender, inRender);
}

fn levelOfDetail(texture: u32, coordinates: mat3x2f) -> f32 {
  let cone = hit.travelled * floatAt(Frame_sampleSpread) + floatAt(Frame_sampleSize);
  let texels = cone * sizeOf(texture + Texture_levels);
  let rises = transpose(mat2x2f((coordinates[1] - coordinates[0]) * texels, (coordinates[2] - coordinates[0]) * texels));
  let corners = cornersOf(hit.triangle);
  let first = corners[1] - corners[0];
  let second = corners[2] - corners[0];
  let texelsSquared = max(steepness(rises[0], first, second), steepness(rises[1], first, second));
  return min(log2(max(1, texelsSquared)) / 2, f32(wordAt(texture + Texture_lastLevel)));
}

/// Colours are mixed as squares, as in the kernel.
fn beforeMixing(texel: vec4f) -> vec4f {
  return vec4f(texel.rgb * texel.rgb, texel.a);
}

fn afterMixing(sum: vec4f) -> vec4f {
  return vec4f(toLinear(sqrt(max(sum.rgb, vec3f()))), min(1, sum.a * 1.00001));
}

struct Sampled {
  /// Linear colour and alpha.
  texel: vec4f,
  /// Whether it is only from levels below the full size.
  isShrunk: bool,
}

fn sampleTexture(texture: u32) -> Sampled {
  let coordinates = coordinatesOf(texture, hit.triangle);
  let wrapping = wrappingOf(texture);
  let uv = wrap(coordinates * hit.weights, wrapping);
  let detail = levelOfDetail(texture, coordinates);
  let isData = isSetAt(texture + Texture_isData);
  let isSharp = detail == 0 && isSetAt(texture + Texture_nearest);
  var sum = vec4f();
  for (var index = floor(detail); index <= ceil(detail); index += 1) {
    let level = texture + Texture_levels + MipLevel_size * u32(index);
    let size = sizeOf(level);
    let place = uv * size - 0.5;
    let fraction = select(fract(place), round(fract(place)), isSharp);
    for (var corner = 0u; corner < 4; corner++) {
      let step = vec2f(vec2u(corner & 1, corner >> 1));
      let beside = floor(place) + step;
      let repeated = select(select(beside, vec2f(), beside >= size), size - 1, beside < vec2f());
      let within = select(clamp(beside, vec2f(), size - 1), repeated, wrapping == vec2u(Wrapping_repeat));
      let texel = fetchTexel(level, size, within);
      let weights = 1 - abs(fraction - step);
      sum += select(beforeMixing(texel), texel, isData) * (weights.x * weights.y * (1 - abs(detail - index)));
    }
  }
  return Sampled(select(afterMixing(sum), sum, isData), detail >= 1);
}
