import { chmod, lstat, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { cached, type InstallOptions } from "../tools/cache.ts";
import { unprivilegedUser } from "../tools/cluster-user.ts";
import { BUILT_PREFIX_FILE, condaFolder } from "../tools/conda.ts";
import { type DebianRelease, debianFolder, throughOwnLoader } from "../tools/debian.ts";
import { run, SYSTEM_PATH } from "../tools/host-programs.ts";
import { nodePackages, postgresPackages } from "../tools/pinned.ts";
import { pathsUnder } from "../tools/tree.ts";
import type { Image } from "./image.ts";
import type { KnownImage } from "./known.ts";
import { relocate } from "./relocate.ts";
import { RootFolder } from "./root-folder.ts";

const BASE_PACKAGES: readonly string[] =
  "base-files bash coreutils dash diffutils findutils grep gzip hostname libc-bin locales mawk netbase sed tar tzdata".split(
    " ",
  );

/** What no running program reads. */
export const DEBIAN_CLUTTER: RegExp = /^\/usr\/share\/(doc|man|info|locale|lintian|i18n)$/;
const CONDA_CLUTTER: RegExp =
  /^\/usr\/(local|lib\/postgresql\/\d+)\/(include|conda-meta|built-prefix|(share\/)?(man|doc)|lib\/[^/]+\.a)$/;

const PATH: string = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

/** How the official image of that name is laid out and started. */
interface Stock extends Omit<Image, "id" | "root"> {
  readonly prefix: string;
  readonly account: { readonly name: string; readonly id: number; readonly home: string };
  readonly folders: readonly string[];
}

function stockOf({ program, version }: KnownImage): Stock {
  const common = { entrypoint: [], cmd: [program], user: "", workingDir: "/" };
  if (program === "node") {
    const account = { name: "node", id: 1000, home: "/home/node" };
    return { ...common, prefix: "/usr/local", account, folders: [], env: { PATH, NODE_VERSION: version } };
  }
  const major = Number.parseInt(version, 10);
  const prefix = `/usr/lib/postgresql/${major}`;
  const home = "/var/lib/postgresql";
  const PGDATA = major < 18 ? `${home}/data` : `${home}/${major}/docker`;
  return {
    ...common,
    prefix,
    account: { name: "postgres", id: 999, home },
    folders: ["/var/run/postgresql", PGDATA],
    env: { PATH: `${PATH}:${prefix}/bin`, LANG: "en_US.utf8", PG_MAJOR: String(major), PG_VERSION: version, PGDATA },
  };
}

/** Unpacks a small Debian system, and does the part of its packages' install scripts that programs rely on. */
async function addDebian(root: RootFolder, release: DebianRelease, options: InstallOptions): Promise<void> {
  const base = await debianFolder({ title: `Debian ${release}`, release, packages: BASE_PACKAGES }, options);
  for (const name of ["bin", "sbin", "lib", "lib64"]) {
    root.folder(`/usr/${name}`);
    root.symlink(`/${name}`, `usr/${name}`);
  }
  root.symlink("/var/run", "/run");
  await root.add(base, "/", { skip: DEBIAN_CLUTTER, keep: true });
  for (const folder of ["/tmp", "/run", "/root", "/usr/local/bin"]) root.folder(folder);
  root.symlink("/usr/bin/awk", "mawk");
  root.symlink("/etc/localtime", "/usr/share/zoneinfo/Etc/UTC");
  root.write(
    "/etc/nsswitch.conf",
    "passwd: files\ngroup: files\nhosts: files dns\nservices: files\nprotocols: files\n",
  );
  const locale = ["--no-archive", "--inputfile=en_US", "--charmap=UTF-8", root.folder("/usr/lib/locale/en_US.utf8")];
  const env = { PATH: SYSTEM_PATH, I18NPATH: join(base, "usr/share/i18n") };
  await run([...throughOwnLoader(root.resolve("/"), "usr/bin/localedef"), ...locale], {
    env,
    signal: options.signal,
    label: "localedef",
  });
}

async function addConda(root: RootFolder, folder: string, prefix: string): Promise<void> {
  await root.add(folder, prefix, { skip: CONDA_CLUTTER });
  const builtPrefix = await readFile(join(folder, BUILT_PREFIX_FILE), "utf8");
  for (const path of await pathsUnder(root.resolve(prefix))) {
    const moved = (await lstat(path)).isFile() && relocate(await readFile(path), builtPrefix, prefix);
    if (!moved) continue;
    await chmod(path, (await lstat(path)).mode | 0o200);
    await writeFile(path, moved);
  }
}

/** Builds a known image into the cache, unless it is there. */
export async function stockImage(known: KnownImage, options: InstallOptions): Promise<Image> {
  const { prefix, account, folders, ...settings } = stockOf(known);
  const { program, version, release } = known;
  const build = async (folder: string): Promise<void> => {
    const programs = await condaFolder((program === "node" ? nodePackages : postgresPackages)(version), options);
    const root = new RootFolder(folder);
    await addDebian(root, release, options);
    await addConda(root, programs, prefix);
    const { name, id, home } = account;
    const nobody = "nobody:x:65534:65534:nobody:/nonexistent:/usr/sbin/nologin";
    root.write("/etc/passwd", `root:x:0:0:root:/root:/bin/bash\n${nobody}\n${name}:x:${id}:${id}::${home}:/bin/bash\n`);
    root.write("/etc/group", `root:x:0:\nnogroup:x:65534:\n${name}:x:${id}:\n`);
    for (const path of [home, ...folders]) root.folder(path);
  };
  const id = `${program}-${version}-${release}`;
  // A container's writable layer can copy up only those files whose owner exists in the cluster's user namespace.
  const entry = {
    name: `image-${id}`,
    title: `the image ${program}:${version}-${release}`,
    owner: unprivilegedUser(),
    build,
  };
  return { ...settings, id, root: await cached(entry, options) };
}
