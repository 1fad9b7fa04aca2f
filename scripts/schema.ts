// Writes the JSON Schema of scene files from the definition that checks them.
import { writeFileSync } from "node:fs";
import { sceneJsonSchema } from "../src/formats/scene-file/schema.js";

writeFileSync("scenes/scene.schema.json", JSON.stringify(sceneJsonSchema(), null, 2));
