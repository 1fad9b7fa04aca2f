// The thread that finds the edges within the flat faces of a large mesh.
import { serveErrands } from "../../threads/errands.js";
import { flatEdgesOf } from "./flat-edges.js";

serveErrands(flatEdgesOf);
