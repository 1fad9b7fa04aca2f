// One pass of a stable radix sort. Each group of threads counts the digits in its block of the list. Running sums of
// those counts then tell each block where its entries of each digit go.

struct Entry {
  key: u32,
  id: u32,
}

@group(0) @binding(4) var<storage, read_write> entries: array<Entry>;
@group(0) @binding(5) var<storage, read_write> moved: array<Entry>;
/// The total of each digit, and then for each digit a row with a count for each block.
@group(0) @binding(6) var<storage, read_write> counts: array<u32>;

/// Sums stop here rather than wrap round. No buffer holds a list that long.
const MOST_COUNTED = 0x7fffffffu;
const MASK_WORDS = DIGITS / 32;

var<workgroup> runningSums: array<u32, DIGITS>;
var<workgroup> digitCounts: array<atomic<u32>, DIGITS>;
/// For each digit: where its next entry goes, and a bit for each thread that holds an entry with it.
var<workgroup> nextPlaces: array<u32, DIGITS>;
var<workgroup> holders: array<array<atomic<u32>, DIGITS>, MASK_WORDS>;

fn blockStart(block: u32) -> u32 {
  return block * parameter(Dispatch_blockLength);
}

fn blockEnd(block: u32) -> u32 {
  return min(blockStart(block + 1), parameter(Dispatch_count));
}

fn countIndex(row: u32, block: u32) -> u32 {
  return DIGITS + row * parameter(Dispatch_blocks) + block;
}

fn digitOf(entry: Entry) -> u32 {
  return (entry.key >> parameter(Dispatch_shift)) % DIGITS;
}

struct GroupSum {
  /// Of the values of the threads before this one, and of all.
  before: u32,
  total: u32,
}

/// Every thread of a group must call it.
fn sumOverGroup(lane: u32, value: u32) -> GroupSum {
  var sum = value;
  for (var step = 1u; step <= DIGITS; step *= 2) {
    workgroupBarrier();
    runningSums[lane] = sum;
    workgroupBarrier();
    if lane >= step {
      sum = min(MOST_COUNTED, sum + runningSums[lane - step]);
    }
  }
  return GroupSum(sum - value, runningSums[DIGITS - 1]);
}

@compute @workgroup_size(DIGITS)
fn countDigits(@builtin(workgroup_id) block: vec3u, @builtin(local_invocation_index) lane: u32) {
  atomicStore(&digitCounts[lane], 0);
  workgroupBarrier();
  for (var index = blockStart(block.x) + lane; index < blockEnd(block.x); index += DIGITS) {
    atomicAdd(&digitCounts[digitOf(entries[index])], 1);
  }
  workgroupBarrier();
  counts[countIndex(lane, block.x)] = atomicLoad(&digitCounts[lane]);
}

/// Replaces each count by the sum of those before it in its row, and notes the row's total.
@compute @workgroup_size(DIGITS)
fn sumRows(@builtin(workgroup_id) row: vec3u, @builtin(local_invocation_index) lane: u32) {
  var total = 0u;
  for (var first = 0u; first < parameter(Dispatch_blocks); first += DIGITS) {
    let isInRow = first + lane < parameter(Dispatch_blocks);
    let index = countIndex(row.x, first + lane);
    var count = 0u;
    if isInRow {
      count = counts[index];
    }
    let sum = sumOverGroup(lane, count);
    if isInRow {
      counts[index] = total + sum.before;
    }
    total = min(MOST_COUNTED, total + sum.total);
  }
  if lane == 0 {
    counts[row.x] = total;
  }
}

@compute @workgroup_size(DIGITS)
fn moveEntries(@builtin(workgroup_id) block: vec3u, @builtin(local_invocation_index) lane: u32) {
  for (var word = 0; word < MASK_WORDS; word++) {
    atomicStore(&holders[word][lane], 0);
  }
  nextPlaces[lane] = sumOverGroup(lane, counts[lane]).before + counts[countIndex(lane, block.x)];
  for (var first = blockStart(block.x); first < blockEnd(block.x); first += DIGITS) {
    let isInBlock = first + lane < blockEnd(block.x);
    let entry = entries[min(first + lane, blockEnd(block.x) - 1)];
    let digit = digitOf(entry);
    if isInBlock {
      atomicOr(&holders[lane / 32][digit], 1u << (lane % 32));
    }
    workgroupBarrier();
    // It goes after the entries with the same digit that earlier threads hold.
    var place = nextPlaces[digit] + countOneBits(atomicLoad(&holders[lane / 32][digit]) & ((1u << (lane % 32)) - 1));
    for (var word = 0u; word < lane / 32; word++) {
      place += countOneBits(atomicLoad(&holders[word][digit]));
    }
    if isInBlock {
      moved[place] = entry;
    }
    workgroupBarrier();
    for (var word = 0; word < MASK_WORDS; word++) {
      nextPlaces[lane] += countOneBits(atomicExchange(&holders[word][lane], 0));
    }
    workgroupBarrier();
  }
}
