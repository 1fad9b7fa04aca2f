// The GPU's copy of the kernel's memory. Records are at the same addresses, and `Frame_aa` here is `Frame.aa` there.

@group(0) @binding(0) var<uniform> parameters: array<vec4u, Dispatch_size / 16 + 1>;
// One buffer, seen in two ways, so that a vector is one load.
@group(0) @binding(1) var<storage, read> words: array<u32>;
@group(0) @binding(2) var<storage, read> vectors: array<vec4u>;

/// A field of the `Dispatch` record.
fn parameter(field: u32) -> u32 {
  return parameters[field / 16][field / 4 % 4];
}

fn wordAt(address: u32) -> u32 {
  return words[address / 4];
}

fn isSetAt(address: u32) -> bool {
  return wordAt(address) != 0;
}

fn floatAt(address: u32) -> f32 {
  return bitcast<f32>(wordAt(address));
}

fn vec2At(address: u32) -> vec2f {
  return vec2f(floatAt(address), floatAt(address + 4));
}

fn fourWordsAt(address: u32) -> vec4u {
  return vectors[address / 16];
}

fn vec4At(address: u32) -> vec4f {
  return bitcast<vec4f>(fourWordsAt(address));
}

fn vec3At(address: u32) -> vec3f {
  return bitcast<vec3f>(fourWordsAt(address).xyz);
}

/// The first three columns of a matrix, which are what acts on a direction.
fn mat3At(address: u32) -> mat3x3f {
  return mat3x3f(vec3At(address), vec3At(address + 16), vec3At(address + 32));
}

fn transformPoint(matrix: u32, point: vec3f) -> vec3f {
  return mat3At(matrix) * point + vec3At(matrix + 48);
}
