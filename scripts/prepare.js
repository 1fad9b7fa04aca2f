// npm runs this after `npm install` in a checkout, before `npm pack`, and when it installs from a git URL.
import { execSync } from "node:child_process";
import { existsSync, lstatSync, readdirSync, renameSync, unlinkSync } from "node:fs";
import { join } from "node:path";

const { env } = process;

// For a git URL, npm clones the project, runs an install of its own in the clone, and then packs it.
// That inner install inherits --global: it brings no dev dependencies, and links the clone in as the package.
if (env.npm_config_global === "true" && env._PACOTE_NO_PREPARE_) undoGlobalLink();
else build();

/**
 * Puts back the folder that the outer install is about to fill, which npm has renamed to make way for the link.
 *
 * Dependencies that were being unpacked into it meanwhile would lose files. That is why package.json has a
 * `bundleDependencies`: npm finishes with such a package before it starts on any other.
 */
function undoGlobalLink() {
  const root = join(env.npm_config_global_prefix, process.platform === "win32" ? "" : "lib", "node_modules");
  const folder = join(root, env.npm_package_name);
  const retired = readdirSync(root).find((name) => name.startsWith(`.${env.npm_package_name}-`));
  if (!retired || !lstatSync(folder).isSymbolicLink()) return;
  unlinkSync(folder);
  renameSync(join(root, retired), folder);
}

function build() {
  // To standard error, since scripts read the name of the tarball from what `npm pack` prints.
  const npm = (args) => execSync(`npm ${args} --global=false --prefix .`, { stdio: ["ignore", 2, 2] });
  if (!existsSync("node_modules/assemblyscript")) npm("ci --include=dev --ignore-scripts --dry-run=false");
  npm("run build");
}
