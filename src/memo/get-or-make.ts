/** `Map.getOrInsertComputed`, which Node 20 lacks. What `make` returns is kept, even if that is undefined. */
export function getOrMake<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value {
  const known = map.get(key);
  if (known !== undefined || map.has(key)) return known as Value;
  const made = make();
  map.set(key, made);
  return made;
}
