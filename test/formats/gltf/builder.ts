import { readFromMemory } from "../../support/memory-files.js";

const TYPES = { 1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4" };
const COMPONENTS = { Int8Array: 5120, Uint8Array: 5121, Int16Array: 5122, Uint16Array: 5123, Float32Array: 5126 };

export const dataUri = (bytes) => `data:application/octet-stream;base64,${Buffer.from(bytes).toString("base64")}`;

/** A glTF file in the making. It starts as one node with one triangle, at the origin and 1 along x and y. */
export class GltfBuilder {
  binary = Buffer.alloc(0);
  json = { asset: { version: "2.0" }, bufferViews: [], accessors: [], scenes: [{ nodes: [0] }], nodes: [{ mesh: 0 }] };
  primitive;

  constructor(positions = [0, 0, 0, 1, 0, 0, 0, 1, 0]) {
    this.primitive = { attributes: { POSITION: this.accessor(positions, 3) } };
    this.json.meshes = [{ primitives: [this.primitive] }];
  }

  view(values, more = {}) {
    const bytes = Buffer.from(values.buffer, values.byteOffset, values.byteLength);
    const view = { buffer: 0, byteOffset: this.binary.length, byteLength: bytes.length, ...more };
    this.binary = Buffer.concat([this.binary, bytes, Buffer.alloc(-bytes.length & 3)]);
    return this.json.bufferViews.push(view) - 1;
  }

  accessor(numbers, size, more = {}) {
    const values = Array.isArray(numbers) ? Float32Array.from(numbers) : numbers;
    const componentType = COMPONENTS[values.constructor.name];
    const accessor = { bufferView: this.view(values), componentType, count: values.length / size, type: TYPES[size] };
    return this.json.accessors.push({ ...accessor, ...more }) - 1;
  }

  animate(node, path, times, values, interpolation?) {
    const output = this.accessor(values, { weights: 1, rotation: 4 }[path] ?? 3);
    const samplers = [{ input: this.accessor(times, 1), output, interpolation }];
    this.json.animations = [
      ...(this.json.animations ?? []),
      { samplers, channels: [{ sampler: 0, target: { node, path } }] },
    ];
  }

  /** Gives the first primitive, which must have three vertices unless `uvs` are given, a flat normal map. */
  addNormalMap(uvs = [0, 1, 1, 1, 0, 0]) {
    Object.assign(this.json, { materials: [{ normalTexture: { index: 0 } }], textures: [{ source: 0 }] });
    this.json.images = [{ uri: dataUri("P3 1 1 255 128 128 255") }];
    this.primitive.material = 0;
    this.primitive.attributes.TEXCOORD_0 = this.accessor(uvs, 2);
  }

  gltf(uri = dataUri(this.binary)) {
    return { ...this.json, buffers: [{ uri, byteLength: this.binary.length }] };
  }

  glb() {
    const text = JSON.stringify({ ...this.json, buffers: [{ byteLength: this.binary.length }] });
    const json = Buffer.from(text + " ".repeat(-text.length & 3));
    const words = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);
    const header = words(0x46546c67, 2, 28 + json.length + this.binary.length, json.length, 0x4e4f534a);
    return Buffer.concat([header, json, words(this.binary.length, 0x004e4942), this.binary]);
  }

  read(neighbors = {}, options = {}) {
    return readFromMemory({ "a.gltf": this.gltf(), ...neighbors }, options);
  }
}
