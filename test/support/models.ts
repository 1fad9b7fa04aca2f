/** Closed and facing outwards: 6 triangles, in the box from (0, 0, 0) to (2, 3, 2), with a volume of 4. */
export const PYRAMID_OBJ = `v 0 0 0
v 2 0 0
v 2 0 2
v 0 0 2
v 1 3 1
f 1 2 3 4
f 2 1 5
f 3 2 5
f 4 3 5
f 1 4 5
`;
