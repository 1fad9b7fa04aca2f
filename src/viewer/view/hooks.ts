const found = new WeakMap<object, Map<PropertyKey, unknown[]>>();

/**
 * The functions of one name that a fixed list of features, or of their controls, has. Each feature has few hooks, and
 * searching all of them for each hook would slow every frame.
 */
export function hooksOf<Row, Name extends keyof Row>(
  rows: readonly Row[],
  name: Name,
): readonly NonNullable<Row[Name]>[] {
  const known = found.get(rows)?.get(name);
  if (known) return known as NonNullable<Row[Name]>[];
  const hooks = rows.map((row) => row[name]).filter((hook) => hook !== undefined && hook !== null);
  found.set(rows, (found.get(rows) ?? new Map()).set(name, hooks));
  return hooks;
}
