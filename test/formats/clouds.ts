/** Every point of a cloud, with its colour and its properties, in order along x, y and z. */
export function pointsIn(cloud, decimals = 4) {
  const points = [...cloud.points()].flatMap((block) =>
    Array.from({ length: block.count }, (_, index) => ({
      at: Array.from(
        block.positions.subarray(3 * index, 3 * index + 3),
        (value) => Number(value.toFixed(decimals)) + 0,
      ),
      ...(block.colors && { color: [...block.colors.subarray(3 * index, 3 * index + 3)] }),
      ...Object.fromEntries([...block.properties].map(([name, values]) => [name, values[index]])),
    })),
  );
  return points.sort(({ at: a }, { at: b }) => a[0] - b[0] || a[1] - b[1] || a[2] - b[2]);
}
