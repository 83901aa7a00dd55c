// Stand-ins for the public images, which cannot be fetched offline: Debian's minimal system, with conda-forge's Node or PostgreSQL.
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { mkdir, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { knownImage } from "../../../src/local/images/known.ts";
import { stockImage } from "../../../src/local/images/stock.ts";
import { cached, digestOf, type InstallOptions } from "../../../src/local/tools/cache.ts";
import { type DebianPackages, debianFolder, findDebian } from "../../../src/local/tools/debian.ts";
import { run } from "../../../src/local/tools/host-programs.ts";
import { FILE_SERVER } from "./addresses.ts";

const MMDEBSTRAP: DebianPackages = { title: "mmdebstrap", release: "trixie", packages: ["mmdebstrap"] };

/** An archive, as `docker save` writes it, of an image that is laid out like the public one of that name. */
export async function baseImage(name: string, options: InstallOptions): Promise<string> {
  const known = knownImage(name);
  if (!known) throw new Error(`There is no recipe for ${name}.`);
  const stock = await stockImage(known, options);
  const mmdebstrap = join(await debianFolder(MMDEBSTRAP, options), "usr/bin/mmdebstrap");
  const [id, home, programs] =
    known.program === "node"
      ? [1000, "/home/node", ["usr/local"]]
      : [999, "/var/lib/postgresql", ["usr/lib/postgresql", "usr/lib/locale"]];
  const flags = [
    "--quiet",
    "--variant=minbase",
    "--skip=chroot/mount",
    `--customize-hook=chroot "$1" groupadd --gid ${id} ${known.program}`,
    `--customize-hook=chroot "$1" useradd --uid ${id} --gid ${id} --create-home --home-dir ${home} ${known.program}`,
    `--customize-hook=echo 'deb [trusted=yes] http://${FILE_SERVER.host}/debian ./' > "$1/etc/apt/sources.list"`,
  ];
  const config = { Env: Object.entries(stock.env).map((pair) => pair.join("=")), Cmd: stock.cmd };
  return imageArchive({ name, config, recipe: [stock.id, flags] }, options, async (scratch) => {
    const debian = await findDebian();
    if ("lack" in debian) throw new Error(debian.lack);
    const [system, added] = [join(scratch, "system.tar"), join(scratch, "programs.tar")];
    await run(["perl", mmdebstrap, "--mode=unshare", ...flags, known.release, system, debian.mirror]);
    await run(["tar", "--create", "--owner=0", "--group=0", "--file", added, "--directory", stock.root, ...programs]);
    return [system, added];
  });
}

/** The image whose one process holds a pod's namespaces. */
export function pauseImage(name: string, system: string, options: InstallOptions): Promise<string> {
  const config = { Entrypoint: ["/usr/bin/catatonit", "-P"] };
  return imageArchive({ name, config, recipe: system }, options, async (scratch) => {
    const layer = join(scratch, "pause.tar");
    await run(["tar", "--create", "--file", layer, "--directory", system, "usr/bin/catatonit"]);
    return [layer];
  });
}

async function imageArchive(
  image: { readonly name: string; readonly config: object; readonly recipe: unknown },
  options: InstallOptions,
  makeLayers: (scratch: string) => Promise<string[]>,
): Promise<string> {
  const build = async (folder: string): Promise<void> => {
    const parts = join(dirname(folder), "parts");
    for (const each of [folder, parts]) await mkdir(each);
    const digests: string[] = [];
    for (const layer of await makeLayers(dirname(folder))) {
      const hash = createHash("sha256");
      await pipeline(createReadStream(layer), hash);
      digests.push(hash.digest("hex"));
      await rename(layer, join(parts, `${digests.at(-1)}.tar`));
    }
    const rootfs = { type: "layers", diff_ids: digests.map((digest) => `sha256:${digest}`) };
    const config = { architecture: "amd64", os: "linux", config: image.config, rootfs };
    const manifest = [{ Config: "config.json", RepoTags: [image.name], Layers: digests.map((each) => `${each}.tar`) }];
    await writeFile(join(parts, "config.json"), JSON.stringify(config));
    await writeFile(join(parts, "manifest.json"), JSON.stringify(manifest));
    await run(["tar", "--create", "--file", join(folder, "image.tar"), "--directory", parts, "."]);
  };
  const entry = { name: `archive-${digestOf(image)}`, title: `an archive of ${image.name}`, build };
  return join(await cached(entry, options), "image.tar");
}
