// Walks a ray through the instances' BVH and each mesh's own.

fn firstHit(ray: Ray) -> i32 {
  return walk(ray, false).id;
}

/// The fraction of light that gets along a ray.
fn lightAlong(ray: Ray) -> f32 {
  return walk(ray, true).light;
}

fn isNode(link: u32) -> bool {
  let kind = link & LINK_KIND_BITS;
  return kind == BvhLink_node || kind == BvhLink_slabNode || kind == BvhLink_orientedNode;
}

fn walk(ray: Ray, isShadow: bool) -> Found {
  var found = Found(NO_TRIANGLE, ray.far, 1, -FARTHEST);
  var local = enterScene(ray);
  var link = wordAt(Frame_bvh);
  stackHeight = 0;
  push(BvhLink_done);
  while link != BvhLink_done && found.light > 0 {
    // Rays run in lockstep, so all go on until they are past their nodes, and then test their leaves together.
    while isNode(link) {
      link = visitNode(link, local, localReach(local, found));
    }
    let kind = link & LINK_KIND_BITS;
    if kind == BvhLink_leaf {
      visitLeaf(link - kind, ray, local, isShadow, &found);
    } else if kind == BvhLink_exit {
      local = enterScene(ray);
    } else if kind == BvhLink_done {
      break;
    } else if !isShadow || ray.meetsAll || !isSetAt(link - kind + Instance_scenery) {
      local = enterInstance(ray, link - kind);
      push(BvhLink_exit);
      push(wordAt(wordAt(local.instance + Instance_bvh) + BvhTree_root));
    }
    link = pop();
  }
  return found;
}

fn visitLeaf(leaf: u32, ray: Ray, local: LocalRay, isShadow: bool, found: ptr<function, Found>) {
  let crossings = crossLeaf(leaf, local, localReach(local, *found));
  for (var lanes = crossings.lanes; lanes != 0; lanes &= lanes - 1) {
    let lane = firstTrailingBit(lanes);
    let id = i32((wordAt(local.instance + Instance_firstNode) << TRIANGLE_BITS) + wordAt(leaf + BvhLeaf_ids + 4 * lane));
    if isShadow {
      dimLight(id, crossings.distance[lane], crossings.weightB[lane], crossings.weightC[lane], found);
    } else {
      noteHit(ray, id, crossings.distance[lane], crossings.facing[lane] > 0, found);
    }
  }
}
