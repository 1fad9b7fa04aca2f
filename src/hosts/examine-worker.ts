// The thread that looks at every triangle of a large scene for the viewer, so that keys and frames go on meanwhile.
import { serveErrands } from "../threads/errands.js";
import { answerTo } from "../viewer/analysis/examine.js";

serveErrands(answerTo);
