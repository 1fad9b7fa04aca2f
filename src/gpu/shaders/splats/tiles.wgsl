// From splats in order of depth to a list with an entry for each tile that each one reaches, keyed by the tile.

fn tileColumns() -> u32 {
  return (gridSize().x + SPLAT_TILE - 1) / SPLAT_TILE;
}

fn unpackPair(pair: u32) -> vec2u {
  return vec2u(pair & 0xffff, pair >> 16);
}

/// How many tiles across and down the splat at a place in the list spans.
fn spanAt(index: u32) -> vec2u {
  if index >= parameter(Dispatch_count) || entries[index].key == UNSEEN {
    return vec2u();
  }
  return unpackPair(footprints[entries[index].id].span);
}

/// Fills the first row of `counts`.
@compute @workgroup_size(DIGITS)
fn countTiles(@builtin(workgroup_id) block: vec3u, @builtin(local_invocation_index) lane: u32) {
  var count = 0u;
  for (var index = blockStart(block.x) + lane; index < blockEnd(block.x); index += DIGITS) {
    let span = spanAt(index);
    count += span.x * span.y;
  }
  let total = sumOverGroup(lane, count).total;
  if lane == 0 {
    counts[countIndex(0, block.x)] = total;
  }
}

@compute @workgroup_size(DIGITS)
fn listTiles(@builtin(workgroup_id) block: vec3u, @builtin(local_invocation_index) lane: u32) {
  var listed = counts[countIndex(0, block.x)];
  for (var first = blockStart(block.x); first < blockEnd(block.x); first += DIGITS) {
    let span = spanAt(first + lane);
    let sum = sumOverGroup(lane, span.x * span.y);
    if span.x > 0 {
      let id = entries[first + lane].id;
      let corner = unpackPair(footprints[id].firstTile);
      for (var number = 0u; number < span.x * span.y; number++) {
        let tile = corner + vec2u(number % span.x, number / span.x);
        moved[listed + sum.before + number] = Entry(tile.y * tileColumns() + tile.x, id);
      }
    }
    listed += sum.total;
  }
}
