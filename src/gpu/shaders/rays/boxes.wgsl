// Tests a ray against the four boxes of a node, and stacks the children that it enters.

/// The links that the ray has still to visit, nearest last. Declared in a function, it would be zeroed for every ray.
var<private> stack: array<u32, STACK_LENGTH>;
var<private> stackHeight: u32;

const MISSED = 0xffffffffu;
/// Rounding may put the place where a ray leaves a box a little before the place where it enters.
const BOX_SLACK = 1 - 1e-6;

fn push(link: u32) {
  stack[stackHeight] = link;
  stackHeight++;
}

fn pop() -> u32 {
  stackHeight--;
  return stack[stackHeight];
}

/// Four vectors side by side: the columns are their x, their y and their z.
fn fourVectorsAt(address: u32) -> mat3x4f {
  return mat3x4f(vec4At(address), vec4At(address + 16), vec4At(address + 32));
}

fn sortFour(keys: vec4u) -> vec4u {
  let lows = min(keys.xz, keys.yw);
  let highs = max(keys.xz, keys.yw);
  let middle = vec2u(max(lows.x, lows.y), min(highs.x, highs.y));
  return vec4u(min(lows.x, lows.y), min(middle.x, middle.y), max(middle.x, middle.y), max(highs.x, highs.y));
}

/// Returns the link to visit next.
fn visitNode(link: u32, local: LocalRay, reach: f32) -> u32 {
  let node = link & ~u32(LINK_KIND_BITS);
  var start = local.start;
  var inverse = local.inverse;
  if (link & LINK_KIND_BITS) == BvhLink_orientedNode {
    let axes = mat3At(wordAt(node + BvhNode_normalOrAxes) + BvhAxes_columns);
    start = axes * start;
    inverse = inverseOf(axes * local.heading);
  }
  let low = fourVectorsAt(node + BvhNode_min);
  let high = fourVectorsAt(node + BvhNode_max);
  let toLow = mat3x4f((low[0] - start.x) * inverse.x, (low[1] - start.y) * inverse.y, (low[2] - start.z) * inverse.z);
  let toHigh =
    mat3x4f((high[0] - start.x) * inverse.x, (high[1] - start.y) * inverse.y, (high[2] - start.z) * inverse.z);
  let enter = max(max(min(toLow[0], toHigh[0]), min(toLow[1], toHigh[1])), max(min(toLow[2], toHigh[2]), vec4f()));
  let leave = min(min(max(toLow[0], toHigh[0]), max(toLow[1], toHigh[1])), min(max(toLow[2], toHigh[2]), vec4f(reach)));

  let children = fourWordsAt(node + BvhNode_children);
  let isEntered = (enter * BOX_SLACK <= leave) & (children != vec4u());
  // Distances order as their bits do, and the lowest two bits can be spared for the child's number.
  let order = sortFour(select(vec4u(MISSED), (bitcast<vec4u>(enter) & vec4u(~3u)) | vec4u(0, 1, 2, 3), isEntered));
  if order.x == MISSED {
    return pop();
  }
  if order.w != MISSED {
    push(children[order.w & 3]);
  }
  if order.z != MISSED {
    push(children[order.z & 3]);
  }
  if order.y != MISSED {
    push(children[order.y & 3]);
  }
  return children[order.x & 3];
}
