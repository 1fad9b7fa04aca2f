// The loops that open a model, built as a module of their own. src/kernel/loader.ts starts it.
export { greatestOf } from "./arrays";
export { packSums, sumNormals } from "./normals";
export { findLine, readFaceLines, readVertexLines } from "./obj";
export { cutPatches } from "./patches";
export { moreAttributes, runEnd, runLines } from "./run";
export { countKeys, findCodes, findFirstVertices, moveByDigit, placeByKey, toPlaces, writeSequence } from "./sort";
export { readTriangleElements, readVertexElements } from "./xml";
