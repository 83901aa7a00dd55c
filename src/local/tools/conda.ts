import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { cached, digestOf, type InstallOptions } from "./cache.ts";
import { findProgram, isProgram, run } from "./host-programs.ts";
import { withLock } from "./lock.ts";

export interface CondaPackages {
  readonly title: string;
  /** Such as `kubernetes-server==1.34.3`. */
  readonly specs: readonly [string, ...string[]];
}

/** In an installed folder, the file that names the prefix which the installer wrote into its programs. */
export const BUILT_PREFIX_FILE: string = "built-prefix";

function findInstaller(): string {
  const onPath = ["micromamba", "mamba", "conda"].map((name) => findProgram(name));
  // A shell that was set up for these tools has them as functions, and their programs in these variables.
  const installer = [...onPath, process.env.MAMBA_EXE, process.env.CONDA_EXE].find((path) => path && isProgram(path));
  if (installer) return installer;
  throw new Error(
    "it comes from conda-forge, and none of micromamba, mamba and conda is on PATH. Install one of them (micromamba is a single file and needs no root) and try again.",
  );
}

/** A folder with these packages from conda-forge. Their programs are in its `bin`, and find their own libraries. */
export function condaFolder({ title, specs }: CondaPackages, options: InstallOptions): Promise<string> {
  const build = async (folder: string): Promise<void> => {
    const installer = findInstaller();
    const { signal } = options;
    const env = { ...process.env, CONDA_REGISTER_ENVS: "false", MAMBA_REGISTER_ENVS: "false" };
    const flags = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix", folder];
    // The installers share one download folder, and do not all guard it.
    await withLock(`conda ${process.geteuid?.()}`, { signal }, () =>
      run([installer, "create", ...flags, ...specs], { env, signal }),
    );
    await writeFile(join(folder, BUILT_PREFIX_FILE), folder);
  };
  return cached({ name: `conda-${specs[0].replace(/=+/, "-")}-${digestOf(specs)}`, title, build }, options);
}
