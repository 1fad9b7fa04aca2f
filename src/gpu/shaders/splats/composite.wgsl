// Averages each pixel's samples, and lets the background through.

@group(0) @binding(8) var<storage, read_write> pixels: array<u32>;

@compute @workgroup_size(GROUP_SIDE, GROUP_SIDE)
fn composite(@builtin(global_invocation_id) pixel: vec3u) {
  let aa = wordAt(SplatPass_aa);
  if any(pixel.xy * aa >= gridSize()) {
    return;
  }
  var mean = vec4f();
  for (var number = 0u; number < aa * aa; number++) {
    let place = pixel.xy * aa + vec2u(number % aa, number / aa);
    let halves = blended[place.y * gridSize().x + place.x];
    mean += vec4f(unpack2x16float(halves.x), unpack2x16float(halves.y)) / f32(aa * aa);
  }
  let color = vec4f(mean.rgb, 1 - mean.a) + mean.a * vec4At(SplatPass_background);
  let bytes = pack4x8unorm(vec4f(color.rgb / max(1e-6, color.a), color.a));
  pixels[pixel.y * parameter(Dispatch_width) + pixel.x] = select(0, bytes, (bytes >> 24) > 0);
}
