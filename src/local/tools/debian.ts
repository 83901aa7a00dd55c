import { existsSync } from "node:fs";
import { mkdir, readdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { cached, digestOf, type InstallOptions, openCache } from "./cache.ts";
import { type Command, findProgram, run } from "./host-programs.ts";
import { withLock } from "./lock.ts";

export type DebianRelease = "bookworm" | "trixie";

export interface DebianPackages {
  readonly title: string;
  readonly release: DebianRelease;
  readonly packages: readonly string[];
}

const KEYRING: string = "/usr/share/keyrings/debian-archive-keyring.gpg";
const DEBIAN_SUITE: RegExp = /^(bullseye|bookworm|trixie|forky|sid|(old)*stable|testing|unstable)$/;

/** Picks Debian's own archive out of lines of "URI SUITE COMPONENT". Other vendors name suites after Debian's too. */
export function debianMirrorAmong(targets: string): string | undefined {
  const rows = targets.split("\n").map((line) => line.split(" "));
  const candidates = rows.filter(([, suite = "", component]) => DEBIAN_SUITE.test(suite) && component === "main");
  const hasUpdates = ([uri, suite]: string[]): boolean =>
    rows.some((row) => row[0] === uri && row[1] === `${suite}-updates`);
  const isNamedDebian = ([uri = ""]: string[]): boolean => /^\w+:\/\/[^/]+\/debian\/?$/.test(uri);
  return (candidates.find(hasUpdates) ?? candidates.find(isNamedDebian) ?? candidates[0])?.[0];
}

/** Where this machine can get Debian's packages, or why it cannot. */
export async function findDebian(): Promise<{ readonly mirror: string } | { readonly lack: string }> {
  if (!findProgram("apt-get") || !findProgram("dpkg-deb")) return { lack: "apt-get and dpkg-deb are not on PATH" };
  if (!existsSync(KEYRING)) return { lack: "Debian's signing keys are missing (install debian-archive-keyring)" };
  const listTargets: Command = [
    "apt-get",
    "indextargets",
    "--no-release-info",
    "--format=$(REPO_URI) $(RELEASE) $(COMPONENT)",
  ];
  const mirror = process.env.TRIMTAB_DEBIAN_MIRROR || debianMirrorAmong(await run(listTargets));
  return mirror ? { mirror } : { lack: "apt's sources name no Debian mirror (set TRIMTAB_DEBIAN_MIRROR to one)" };
}

/** Keeps the machine's proxy and credentials, and nothing that reads or changes its package state. */
function aptSettings(scratch: string, lists: string): string {
  return `
#clear APT::Update;
#clear DPkg;
#clear Acquire::IndexTargets::deb::DEP-11;
Dir::Etc::SourceList "${scratch}/sources.list";
Dir::Etc::SourceParts "/dev/null";
Dir::Etc::Preferences "/dev/null";
Dir::Etc::PreferencesParts "/dev/null";
Dir::State "${scratch}";
Dir::State::lists "${lists}";
Dir::State::status "/dev/null";
Dir::Cache "${scratch}";
Dir::Cache::archives "${scratch}/archives";
Dir::Log "${scratch}";
Debug::NoLocking "true";
APT::Default-Release "";
APT::Install-Recommends "false";
APT::Get::AllowUnauthenticated "false";
APT::Update::Error-Mode "any";
Acquire::AllowInsecureRepositories "false";
Acquire::Languages "none";
Acquire::Retries "1";
Acquire::http::Timeout "20";
`;
}

/** Downloads these packages and all that they depend on into an empty folder, and gives the paths of their files. */
export async function downloadDebian(
  { release, packages }: DebianPackages,
  scratch: string,
  signal?: AbortSignal,
): Promise<string[]> {
  const debian = await findDebian();
  if ("lack" in debian) throw new Error(`it comes from Debian's archive, but ${debian.lack}`);
  const lists = join(openCache(), `apt-lists-${release}`);
  const archives = join(scratch, "archives");
  for (const parent of [lists, archives]) await mkdir(join(parent, "partial"), { recursive: true });
  await writeFile(join(scratch, "sources.list"), `deb [signed-by=${KEYRING}] ${debian.mirror} ${release} main\n`);
  await writeFile(join(scratch, "apt.conf"), aptSettings(scratch, lists));
  const apt: Command = ["apt-get", "-qq", "--config-file", join(scratch, "apt.conf")];
  await withLock(lists, { signal }, async () => {
    await run([...apt, "update"], { signal });
    await run([...apt, "install", "--download-only", "--", ...packages], { signal });
  });
  const names = (await readdir(archives)).filter((name) => name.endsWith(".deb"));
  return names.sort().map((name) => join(archives, name));
}

async function unpack(wanted: DebianPackages, folder: string, signal?: AbortSignal): Promise<void> {
  for (const file of await downloadDebian(wanted, dirname(folder), signal)) {
    await run(["dpkg-deb", "--extract", file, folder], { signal });
  }
}

/** A folder with the files of these packages and of all that they depend on. Nothing is installed, and no script runs. */
export async function debianFolder(wanted: DebianPackages, options: InstallOptions): Promise<string> {
  const bad = wanted.packages.find((name) => !/^[a-z0-9][a-z0-9+.-]*[a-z0-9+]$/.test(name));
  if (bad !== undefined) throw new Error(`${JSON.stringify(bad)} is not the name of a Debian package.`);
  const name = `debian-${wanted.release}-${digestOf([...wanted.packages].sort())}`;
  return cached({ name, title: wanted.title, build: (folder) => unpack(wanted, folder, options.signal) }, options);
}

/** Starts a program of an unpacked folder through that folder's own loader, since the host's C library may be older. */
export function throughOwnLoader(folder: string, program: string): Command {
  const [triplet, loader] =
    process.arch === "arm64"
      ? ["aarch64-linux-gnu", "ld-linux-aarch64.so.1"]
      : ["x86_64-linux-gnu", "ld-linux-x86-64.so.2"];
  const libraries = join(folder, "usr/lib", triplet);
  return [join(libraries, loader), "--library-path", libraries, join(folder, program)];
}
