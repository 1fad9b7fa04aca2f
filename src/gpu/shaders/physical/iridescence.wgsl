// A thin film over the base, as the kernel's physical/iridescence.ts explains.

/// The cosine of the phase between two waves, averaged over the spectrum. `detour` is in nanometres.
fn interference(detour: f32) -> vec3f {
  let waves = detour * vec4f(1.681e-3, 1.7953e-3, 2.2084e-3, 2.2399e-3);
  let fading = exp2(-squared(detour) * vec4f(2.465e-7, 5.299e-7, 3.766e-7, 2.579e-7));
  let parts = vec4f(0.8466, 1.0002, 1.0011, 0.1539) * cos(2 * PI * (waves - round(waves))) * fading;
  let xyz = vec3f(parts.x + parts.w, parts.yz);
  return xyz * mat3x3f(3.2405, -1.5371, -0.4985, -0.9693, 1.876, 0.0416, 0.0556, -0.204, 1.0572);
}

fn schlick(above: f32, below: vec3f, cosine: f32) -> vec3f {
  let root = (below - above) / (below + above);
  return mix(root * root, vec3f(1), fifthPower(1 - cosine));
}

/// The f0 for which Schlick's formula gives the reflectance of the film and the base together.
fn underThinFilm(f0: vec3f, thickness: f32) -> vec3f {
  let ior = max(1, floatAt(hit.triangle.material + Material_iridescenceIor));
  let facing = bsdf.base.facing;
  let inFilm = sqrt(1 - (1 - squared(facing)) / squared(ior));
  let detour = 2 * ior * thickness * inFilm;
  let root = sqrt(clamp(f0, vec3f(), vec3f(0.9999)));
  let baseIor = (1 + root) / (1 - root);
  let top = schlick(1, vec3f(ior), facing);
  let bottom = schlick(ior, baseIor, inFilm);
  let both = clamp(top * bottom, vec3f(1e-5), vec3f(0.9999));
  let returned = (1 - top) * (1 - top) * bottom / (1 - both);
  let once = select(sqrt(both), -sqrt(both), baseIor >= vec3f(ior)) * interference(detour);
  let reflectance = top + returned + 2 * (returned - (1 - top)) * (once + both * interference(2 * detour));
  let grazing = fifthPower(1 - facing);
  return saturate((reflectance - grazing) / (1 - grazing));
}
