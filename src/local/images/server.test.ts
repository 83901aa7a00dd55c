import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { unprivilegedUser } from "../tools/cluster-user.ts";
import { condaFolder } from "../tools/conda.ts";
import { run } from "../tools/host-programs.ts";
import { POD_TOOLS } from "../tools/pinned.ts";
import { scratchFolder } from "../tools/scratch.fixture.ts";
import { type Image, requestImage, UnknownImageError } from "./image.ts";
import { loadImage } from "./load.ts";
import { serveImages } from "./server.ts";

// A first run downloads the images.
vi.setConfig({ testTimeout: 600_000 });

async function puller() {
  const store = scratchFolder();
  const socket = join(scratchFolder(), "images.sock");
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  await serveImages(socket, store, stop.signal);
  return { store, pull: (reference: string) => requestImage(socket, reference) };
}

async function runIn(image: Image, uid: number, script: string) {
  const bwrap = join(await condaFolder(POD_TOOLS, {}), "bin/bwrap");
  const sandbox =
    `--unshare-all --die-with-parent --uid ${uid} --gid ${uid} --dev /dev --proc /proc --tmpfs /tmp`.split(" ");
  return run([bwrap, "--ro-bind", image.root, "/", ...sandbox, "/bin/sh", "-ec", script], {
    ...unprivilegedUser(),
    env: image.env,
  });
}

test("postgres:16.2 is that release, laid out like the stock image, with locales and time zones and no Node", async () => {
  const image = await (await puller()).pull("docker.io/library/postgres:16.2-bookworm");
  const output = await runIn(
    image,
    999,
    `id -un; command -v postgres; echo $PG_MAJOR; command -v node pgbackrest || echo alone
    initdb --no-sync -D /tmp/data >/dev/null
    pg_ctl -D /tmp/data -l /tmp/log -o "-h '' -k /tmp" start >/dev/null
    psql -h /tmp -Atc "select current_setting('server_version'), 'a' < 'B', timestamptz '2030-01-01 00:00Z' at time zone 'Asia/Tokyo'"`,
  );
  expect(output).toBe("postgres\n/usr/lib/postgresql/16/bin/postgres\n16\nalone\n16.2|t|2030-01-01 09:00:00\n");
});

test("a loaded image has its base, files and packages, and loading it again leaves the old one whole", async () => {
  const { store, pull } = await puller();
  const app = scratchFolder(0o700);
  writeFileSync(join(app, "main.js"), "console.log(process.versions.node)", { mode: 0o600 });
  const entrypoint = ["node", "/app/main.js"];
  await loadImage(store, "example.com/app:dev", {
    from: "node:24",
    copy: { "/app": app },
    packages: ["tini"],
    entrypoint,
    user: "node",
  });
  const first = await pull("example.com/app:dev");
  expect(first).toMatchObject({ entrypoint, cmd: [], user: "node" });
  expect(await runIn(first, 1000, "id -un; /usr/bin/tini-static -s node /app/main.js")).toMatch(/^node\n24\./);

  await loadImage(store, "example.com/app:dev", {
    from: "example.com/app:dev",
    copy: { "/etc/": join(app, "main.js") },
  });
  const second = await pull("example.com/app:dev");
  expect(second.id).not.toBe(first.id);
  expect(readFileSync(join(second.root, "etc/main.js"), "utf8")).toContain("process.versions");
  expect(existsSync(join(first.root, "etc/main.js"))).toBe(false);
});

test("an unknown image is a typed error that lists the known ones", async () => {
  const error = await (await puller()).pull("nginx:1.29").catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UnknownImageError);
  expect(error.message).toMatch(/no image "nginx:1.29".*postgres:MAJOR/);
});

test.each([
  ["Not A Name", { from: "node:24" }, "is not an image name"],
  ["app", { from: "scratch" }, 'no image "scratch"'],
  ["app", { from: "node:24", copy: { "/app": "/no/such/folder" } }, "Cannot copy /no/such/folder to /app"],
])("loading %s from %j fails, and leaves nothing", async (reference, recipe, message) => {
  const store = scratchFolder();
  await expect(loadImage(store, reference, recipe)).rejects.toThrow(message);
  expect(readdirSync(store)).toEqual([]);
});
