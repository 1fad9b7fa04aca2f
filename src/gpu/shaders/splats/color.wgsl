// A splat's colour from where it is seen: real spherical harmonics, in the order and with the signs that training uses.

/// Harmonics 1 to 4, 5 to 8, 9 to 12, or 13 to 15, at a unit vector. The constant one is number 0.
fn harmonicsAt(group: u32, direction: vec3f) -> vec4f {
  let x = direction.x;
  let y = direction.y;
  let z = direction.z;
  let sectoral = x * x - y * y;
  let zonal = 5 * z * z - 1;
  switch group {
    case 0 {
      return vec4f(y, z, x, x * y) * vec4f(-0.48860251, 0.48860251, -0.48860251, 1.09254843);
    }
    case 1 {
      return vec4f(y * z, 3 * z * z - 1, x * z, sectoral) * vec4f(-1.09254843, 0.31539157, -1.09254843, 0.54627422);
    }
    case 2 {
      let polynomials = vec4f(y * (3 * x * x - y * y), x * y * z, y * zonal, z * (zonal - 2));
      return polynomials * vec4f(-0.59004359, 2.89061144, -0.4570458, 0.37317633);
    }
    default {
      return vec4f(x * zonal, z * sectoral, x * (x * x - 3 * y * y), 0) * vec4f(-0.4570458, 1.44530572, -0.59004359, 0);
    }
  }
}

fn halvesAt(address: u32) -> vec2f {
  return vec2f((vec2i(bitcast<i32>(wordAt(address))) << vec2u(16, 0)) >> vec2u(16));
}

/// As sRGB. `index` is the splat's number among its instance's.
fn colorOf(instance: u32, index: u32, splat: u32) -> vec3f {
  let eye = vec4At(instance + SplatInstance_eye);
  let direction = normalized(vec3At(splat + Splat_center) * eye.w - eye.xyz);
  let groups = wordAt(instance + SplatInstance_harmonicGroups);
  var sum = vec3f();
  for (var group = 0u; group < groups; group++) {
    let record = wordAt(instance + SplatInstance_harmonics) + (index * groups + group) * HarmonicGroup_size;
    sum += harmonicsAt(group, direction) * mat3x4f(
      unpack4x8snorm(wordAt(record + HarmonicGroup_red)),
      unpack4x8snorm(wordAt(record + HarmonicGroup_green)),
      unpack4x8snorm(wordAt(record + HarmonicGroup_blue)),
    );
  }
  let blueAndScale = halvesAt(splat + Splat_blueAndScale);
  let own = max(vec3f(), vec3f(halvesAt(splat + Splat_redAndGreen), blueAndScale.x) + sum * blueAndScale.y) / SPLAT_COLOR_ONE;
  // Under a tint their own brightness stays in part, since it is all that shows their shape.
  let shade = 0.5 + 0.5 * min(1, max(own.r, max(own.g, own.b)));
  return select(own, vec3At(instance + SplatInstance_tint) * shade, isSetAt(instance + SplatInstance_isTinted));
}
