import { mkdir, readdir, symlink, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { type Browser, chromium } from "playwright-core";
import { cached } from "../../../src/local/tools/cache.ts";
import { type DebianPackages, debianFolder } from "../../../src/local/tools/debian.ts";
import { findProgram } from "../../../src/local/tools/host-programs.ts";

/** Chromium starts copies of itself, so it cannot go through a loader of its own. The older release runs on more hosts. */
const CHROMIUM: DebianPackages = {
  title: "Chromium",
  release: "bookworm",
  packages: ["chromium", "fonts-inter", "fonts-dejavu-core"],
};
/** These must be the host's, to match its loader. */
const C_LIBRARY: RegExp = /^(ld-|lib(c|m|dl|rt|pthread|resolv|util|anl|mvec|nss_\w+|stdc\+\+|gcc_s)\.so)/;
const QUIET: readonly string[] = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** The Chromium on PATH, or else Debian's, unpacked into the tool cache. */
export async function launchChromium(): Promise<Browser> {
  const installed = findProgram("chromium");
  if (installed) return chromium.launch({ executablePath: installed, args: [...QUIET] });
  const root = await debianFolder(CHROMIUM, {});
  const build = (folder: string): Promise<void> => furnish(root, folder);
  const support = await cached({ name: `chromium-for-${basename(root)}`, title: "Chromium's libraries", build }, {});
  return chromium.launch({
    executablePath: join(root, "usr/lib/chromium/chromium"),
    args: [...QUIET],
    env: { ...process.env, LD_LIBRARY_PATH: support, FONTCONFIG_FILE: join(support, "fonts.conf") },
  });
}

async function furnish(root: string, folder: string): Promise<void> {
  await mkdir(folder);
  const triplet = process.arch === "arm64" ? "aarch64-linux-gnu" : "x86_64-linux-gnu";
  const libraries = new Map<string, string>();
  for (const place of [`lib/${triplet}`, `usr/lib/${triplet}`, `usr/lib/${triplet}/pulseaudio`]) {
    for (const name of await readdir(join(root, place))) {
      if (name.includes(".so") && !C_LIBRARY.test(name)) libraries.set(name, join(root, place, name));
    }
  }
  for (const [name, path] of libraries) await symlink(path, join(folder, name));
  const settings = [
    `<dir>${root}/usr/share/fonts</dir>`,
    '<cachedir prefix="xdg">fontconfig</cachedir>',
    "<alias><family>system-ui</family><prefer><family>Inter</family></prefer></alias>",
    "<alias><family>sans</family><prefer><family>Inter</family></prefer></alias>",
  ];
  await writeFile(join(folder, "fonts.conf"), `<fontconfig>${settings.join("")}</fontconfig>\n`);
}
