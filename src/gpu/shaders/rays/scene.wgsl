// Readers of the frame record and of the scene's nodes.

fn hasEffect(effect: u32) -> bool {
  return (wordAt(Frame_effects) & effect) != 0;
}

/// Whether a material has any of these flags, among those that count in this frame.
fn hasFlag(material: u32, flags: u32) -> bool {
  return (wordAt(material + Material_flags) & wordAt(Frame_materialFlags) & flags) != 0;
}

fn isSeeThrough(material: u32) -> bool {
  return hasFlag(material, MaterialFlag_seeThrough);
}

fn nodeOf(id: i32) -> u32 {
  return wordAt(Frame_nodes) + (u32(id) >> TRIANGLE_BITS) * Node_size;
}

struct Triangle {
  instance: u32,
  material: u32,
  /// The addresses of its three vertices.
  vertices: vec3u,
}

fn triangleOf(id: i32) -> Triangle {
  let node = nodeOf(id);
  let corners = wordAt(wordAt(node + Node_triangles) + 4 * (u32(id) % (1 << TRIANGLE_BITS)));
  let vertices = wordAt(node + Node_vertices) + VERTEX_BYTES * ((vec3u(corners) >> vec3u(0, 8, 16)) & vec3u(255));
  return Triangle(wordAt(node + Node_instance), wordAt(node + Node_material), vertices);
}

/// A column for each corner, so that the product with barycentric weights is a point.
fn cornersOf(triangle: Triangle) -> mat3x3f {
  let positions = triangle.vertices + Vertex_position;
  return mat3x3f(vec3At(positions.x), vec3At(positions.y), vec3At(positions.z));
}

/// The addresses of the corners' entries in an array with `size` bytes for each vertex.
fn attributeAddresses(triangle: Triangle, values: u32, size: u32) -> vec3u {
  return values + (triangle.vertices - wordAt(triangle.instance + Instance_vertices)) / VERTEX_BYTES * size;
}

fn unpackNormal(address: u32) -> vec3f {
  return vec3f((vec3i(bitcast<i32>(wordAt(address))) << vec3u(22, 12, 2)) >> vec3u(22)) / NORMAL_SCALE;
}

fn unpackNormals(addresses: vec3u) -> mat3x3f {
  return mat3x3f(unpackNormal(addresses.x), unpackNormal(addresses.y), unpackNormal(addresses.z));
}
