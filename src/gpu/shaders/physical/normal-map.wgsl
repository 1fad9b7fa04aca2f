// Normal maps. A texel is a direction in the frame of the tangent (along u), the bitangent (up the picture) and the normal.

/// In object space, with the bitangent's sign as w. A mesh with no tangents gets them from its texture coordinates.
fn tangentOfHit(texture: u32) -> vec4f {
  let tangents = wordAt(hit.triangle.instance + Instance_tangents);
  if tangents != 0 {
    let addresses = attributeAddresses(hit.triangle, tangents, 4);
    return vec4f(unpackNormals(addresses) * hit.weights, select(1.0, -1.0, bitcast<i32>(wordAt(addresses.x)) < 0));
  }
  let coordinates = coordinatesOf(texture, hit.triangle);
  let toB = coordinates[1] - coordinates[0];
  let toC = coordinates[2] - coordinates[0];
  // v runs down the picture, so one that is not mirrored has a negative area.
  let side = select(1.0, -1.0, toB.x * toC.y > toC.x * toB.y);
  let corners = cornersOf(hit.triangle);
  return vec4f((toB.y * (corners[2] - corners[0]) - toC.y * (corners[1] - corners[0])) * side * FACET_SCALE, side);
}

/// The tangent and the bitangent. Seen from behind they are reversed, as the normal already is.
fn tangentFrame(texture: u32, normal: vec3f) -> mat2x3f {
  let given = tangentOfHit(texture);
  let along = mat3At(hit.triangle.instance + Instance_toRender) * given.xyz;
  let tangent = normalized(along - normal * dot(along, normal));
  let bitangent = cross(normal, tangent) * given.w * floatAt(hit.triangle.instance + Instance_handedness);
  return mat2x3f(select(tangent, -tangent, hit.isBack), bitangent);
}

fn mappedNormal(texture: u32, texel: vec3f) -> vec3f {
  let tilt = 2 * texel - 1;
  let sideways = tangentFrame(texture, hit.normal) * tilt.xy;
  return normalized(hit.normal * max(1e-3, tilt.z) + sideways * floatAt(texture + Texture_strength));
}

/// A smooth or mapped normal can face away from the ray, which no real surface does.
fn turnedTowardsRay(normal: vec3f) -> vec3f {
  return normalized(normal - hit.direction * max(0, LEAST_FACING + dot(normal, hit.direction)));
}

fn facingOf(normal: vec3f) -> f32 {
  return clamp(-dot(normal, hit.direction), LEAST_FACING, 1);
}
