import { dirname, resolve, sep } from "node:path";
import { followLinks } from "./paths.js";

/** The folders from which a model may read, so that a stranger's model cannot put the user's other files on show. */
export class Reach {
  /** Real paths, each with a separator at its end. */
  readonly #folders: readonly string[];
  readonly #aboveModel: readonly string[];

  /** With a model's path, its own folder and the `textures` folder next to that are within reach too. */
  constructor(
    folders: readonly string[],
    private readonly model?: string,
  ) {
    const own = model === undefined ? [] : [dirname(model)];
    this.#folders = realFolders([...folders, ...own]);
    this.#aboveModel = realFolders(own.map((folder) => resolve(folder, "..")));
  }

  /** The same, and one more folder. */
  with(folder: string): Reach {
    return new Reach([...this.#folders, folder], this.model);
  }

  /** Where a path leads after links, if that is within reach. Whether a file is there makes no difference. */
  admit(path: string): string | undefined {
    const real = followLinks(path);
    if (real === undefined) return undefined;
    const inside = withSeparator(real);
    // Told by its name under the real parent, so that a `textures` which is a link brings nothing within reach.
    const isInTextures = (parent: string): boolean =>
      inside.startsWith(parent) && inside.slice(parent.length).toLowerCase().startsWith(`textures${sep}`);
    const isAdmitted = this.#folders.some((folder) => inside.startsWith(folder)) || this.#aboveModel.some(isInTextures);
    return isAdmitted ? real : undefined;
  }
}

/** Why a path that is not within reach was left unread. */
export const outOfReach = (folder: string): string => `leads outside ${folder}; to allow that, add --root DIR`;

const withSeparator = (folder: string): string => (folder.endsWith(sep) ? folder : folder + sep);

function realFolders(folders: readonly string[]): string[] {
  return folders.flatMap((folder) => followLinks(folder) ?? []).map(withSeparator);
}
