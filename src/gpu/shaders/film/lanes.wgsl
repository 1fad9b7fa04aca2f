// How a picture's samples are divided. A terminal has too few pixels to keep a GPU busy, so each pixel may have several
// lanes, which take its samples in turn and each keep a sum of their own.

/// Red, green, blue and coverage: for the first lane of every pixel, then for the second, and so on.
/// After all those come any guides for the denoiser, `GUIDE_SUMS` for each in the same order.
@group(0) @binding(3) var<storage, read_write> film: array<vec4f>;

const GUIDE_SUMS = Guides_size / 16;

struct Lane {
  isInPicture: bool,
  /// Its column and row in the whole picture.
  pixel: vec2u,
  slot: u32,
  firstSample: u32,
}

fn pictureSize() -> vec2u {
  return vec2u(parameter(Dispatch_width), parameter(Dispatch_rows));
}

fn keepsGuides() -> bool {
  return parameter(Dispatch_sumsPerPixel) > 1;
}

/// Where in `film` the first of a slot's guides is.
fn guidesOf(slot: u32) -> u32 {
  return parameter(Dispatch_lanes) * pictureSize().x * pictureSize().y + GUIDE_SUMS * slot;
}

fn laneOf(group: vec3u, within: vec3u) -> Lane {
  let size = pictureSize();
  let groups = (size + GROUP_SIDE - 1) / GROUP_SIDE;
  let index = parameter(Dispatch_part) + group.x * parameter(Dispatch_parts);
  let lane = index / (groups.x * groups.y);
  let place = vec2u(index % groups.x, index / groups.x % groups.y) * GROUP_SIDE + within.xy;
  let pixel = place + vec2u(0, parameter(Dispatch_firstRow));
  let slot = (lane * size.y + place.y) * size.x + place.x;
  return Lane(all(place < size), pixel, slot, parameter(Dispatch_firstSample) + lane);
}

fn samplesInGrid() -> u32 {
  return wordAt(Frame_aa) * wordAt(Frame_aa);
}

/// Where one of a pixel's samples is. They go through its N by N grid again and again.
fn placeOf(pixel: vec2u, number: u32) -> vec2f {
  let aa = wordAt(Frame_aa);
  return vec2f(pixel * aa + vec2u(number, number / aa) % aa);
}
