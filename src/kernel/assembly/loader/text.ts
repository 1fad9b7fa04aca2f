// Plain numbers in text that ends with a zero byte. Each reader takes the address to start at, and returns the one after
// what it read, or 0 if that is not what is there.

export enum Char {
  lineFeed = 10,
  carriageReturn = 13,
  space = 32,
  quote = 34,
  plus = 43,
  minus = 45,
  dot = 46,
  zero = 48,
  e = 101,
  f = 102,
  v = 118,
}

const EACH_BYTE: u64 = u64.MAX_VALUE / 0xff;
const EACH_PAIR: u64 = u64.MAX_VALUE / 0xffff;
/** As many as always fit in 64 bits. Later ones are too fine for a double to hold. */
const KEPT_DIGITS = 19;
/** The powers of ten that a double holds exactly. */
const POWERS_OF_TEN = memory.data<f64>([
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
  1e21, 1e22,
]);
const LARGEST_POWER = 22;

export function byteAt(at: usize): i32 {
  return load<u8>(at);
}

function digitAt(at: usize): u32 {
  return byteAt(at) - Char.zero;
}

/** Eight bytes, in which each digit has become its value. The first is the lowest. */
function digitsAt(at: usize): u64 {
  return load<u64>(at) ^ (EACH_BYTE * u64(Char.zero));
}

/** How many of eight bytes are digits before one is not. Adding 0x76 sets the top bit of a byte that is over 9. */
function countDigits(digits: u64): u32 {
  return u32(ctz(((digits + EACH_BYTE * 0x76) | digits) & (EACH_BYTE * 0x80))) >> 3;
}

/** The number that the first 1 to 8 digits spell. Each multiplication joins neighbours: into pairs, fours and then all. */
function valueOfDigits(digits: u64, count: u32): u32 {
  const pairs = (((digits << (64 - 8 * count)) * (10 * 0x100 + 1)) >> 8) & (EACH_PAIR * 0xff);
  const fours = ((pairs * (100 * 0x10000 + 1)) >> 16) & ((u64(0xffff) << 32) | 0xffff);
  return u32((fours * ((u64(10000) << 32) + 1)) >> 32);
}

/** Stores a whole number less `base`, which must then be under `count`. It reads nine digits at most. */
export function readIndex(start: usize, base: u32, count: u32, target: usize): usize {
  const digits = digitsAt(start);
  const length = countDigits(digits);
  let at = start + length;
  let index = valueOfDigits(digits, length);
  if (length === 8 && digitAt(at) < 10) index = 10 * index + digitAt(at++);
  store<u32>(target, index - base);
  return length > 0 && index - base < count ? at : 0;
}

/** Stores a double, which must be no farther from zero than `farthest`. */
export function readCoordinate(start: usize, farthest: f64, target: usize): usize {
  const isNegative = byteAt(start) === Char.minus;
  const first = start + usize(isNegative);
  let at = first;
  let digits: u64 = 0;
  for (let digit = digitAt(at); digit < 10; digit = digitAt(++at)) digits = 10 * digits + digit;
  let length = i32(at - first);
  let power = 0;
  if (byteAt(at) === Char.dot) {
    const point = ++at;
    for (let count: u32 = 8; count === 8; at += count) {
      const next = digitsAt(at);
      count = countDigits(next);
      if (count > 0) digits = digits * u64(tenToThe(count)) + valueOfDigits(next, count);
    }
    power = i32(point - at);
    length -= power;
  }
  if (length === 0) return 0;
  if (length > KEPT_DIGITS) {
    digits = 0;
    for (let again = first, kept = 0; again < at; again++) {
      if (byteAt(again) === Char.dot) continue;
      if (kept < KEPT_DIGITS) digits = 10 * digits + digitAt(again);
      else power++;
      if (digits > 0) kept++;
    }
  }
  if ((byteAt(at) | 0x20) === Char.e) {
    const sign = byteAt(++at);
    at = readIndex(at + usize(sign === Char.minus || sign === Char.plus), 0, 100, target);
    power += sign === Char.minus ? -load<i32>(target) : load<i32>(target);
  }
  if (at === 0 || power > LARGEST_POWER || power < -2 * LARGEST_POWER) return 0;
  const size = timesTenToThe(f64(digits), power);
  store<f64>(target, isNegative ? -size : size);
  return size <= farthest ? at : 0;
}

function timesTenToThe(value: f64, power: i32): f64 {
  if (power > 0) return value * tenToThe(power);
  if (power >= -LARGEST_POWER) return value / tenToThe(-power);
  return value / tenToThe(-LARGEST_POWER - power) / tenToThe(LARGEST_POWER);
}

function tenToThe(power: i32): f64 {
  return load<f64>(POWERS_OF_TEN + 8 * power);
}
