// What bin/rastty.js runs. It is built as CommonJS, which Node starts sooner than a module.
import { join } from "node:path";
import { CodeCache, cacheHome } from "../hosts/scripts/code-cache.js";
import { scriptLoader } from "../hosts/scripts/load.js";

scriptLoader(join(__dirname, "command"), new CodeCache(cacheHome(process)))("./main.js");
