// From the film's sums to pixels.

/// For each pixel: what it had gathered before this frame, to which its lanes' sums are added. Any guides follow.
@group(0) @binding(4) var<storage, read_write> totals: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> pixels: array<u32>;

fn toneNeutral(color: vec3f) -> vec3f {
  let least = min(color.r, min(color.g, color.b));
  let dimmed = color - select(0.04, least - 6.25 * least * least, least < 0.08);
  let peak = brightest(dimmed);
  if peak < TONE_KNEE {
    return dimmed;
  }
  let compressed = 1 - squared(1 - TONE_KNEE) / (peak + 1 - 2 * TONE_KNEE);
  return mix(vec3f(compressed), dimmed * (compressed / peak), 1 / (WHITENING * (peak - compressed) + 1));
}

/// Turns sums of light into a mean from 0 to 1. It stays multiplied by coverage, so the background is not toned.
fn develop(sum: vec4f) -> vec4f {
  if sum.a == 0 {
    return vec4f();
  }
  let color = sum.rgb * (floatAt(Physical_exposure) / sum.a);
  let toned = select(color, toneNeutral(color), wordAt(Physical_tone) == Tone_neutral);
  return vec4f(saturate(toned), 1) * min(1, sum.a / f32(parameter(Dispatch_samplesBefore) + parameter(Dispatch_endSample)));
}

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn resolve(@builtin(global_invocation_id) place: vec3u) {
  let size = pictureSize();
  if any(place.xy >= size) {
    return;
  }
  let pixel = place.y * size.x + place.x;
  var sum = totals[pixel];
  for (var lane = 0u; lane < parameter(Dispatch_lanes); lane++) {
    sum += film[lane * size.x * size.y + pixel];
  }
  totals[pixel] = sum;
  for (var lane = 0u; keepsGuides() && lane < parameter(Dispatch_lanes); lane++) {
    for (var guide = 0u; guide < GUIDE_SUMS; guide++) {
      totals[size.x * size.y + GUIDE_SUMS * pixel + guide] += film[guidesOf(lane * size.x * size.y + pixel) + guide];
    }
  }
  if wordAt(Frame_shading) == Shading_paths {
    sum = develop(sum);
  }
  // The background takes whatever fraction of the pixel is left.
  sum += vec4At(Frame_background) * max(0, 1 - sum.a);
  pixels[pixel] = pack4x8unorm(vec4f(toSrgb(saturate(sum.rgb / max(1e-6, sum.a))), sum.a));
}
