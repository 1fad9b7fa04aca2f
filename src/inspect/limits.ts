/** `check` and `diff` write each instance out, which takes about 300 bytes for a triangle. A point takes about 50. */
const MOST = 20_000_000;

/** Why a model with so many triangles or points cannot be inspected, if it cannot. */
export function whyUnfit(count: number, kind: "triangles" | "points" = "triangles"): string | undefined {
  if (count === 0) return `it has no ${kind}`;
  if (count <= MOST) return undefined;
  return `it has ${count.toLocaleString("en")} ${kind}, and the limit is ${MOST.toLocaleString("en")}`;
}
