import { chmodSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { messageOf } from "../../runtime/errors.ts";
import { barrierOn } from "./cluster-user.ts";
import { debianFolder, debianMirrorAmong } from "./debian.ts";
import { findProgram, lastLines, run } from "./host-programs.ts";
import { installPrograms, kubernetesVersionOf } from "./programs.ts";
import { scratchFolder } from "./scratch.fixture.ts";

const wanted = { pods: "simulated", apiServerOnly: true, oldEtcd: false } as const;

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

/** A machine with an empty cache, and only these programs on PATH. */
function bareMachine(...programs: string[]) {
  const bin = scratchFolder();
  for (const name of programs) {
    const path = findProgram(name);
    if (path) symlinkSync(path, join(bin, name));
  }
  vi.stubEnv("TRIMTAB_CACHE", scratchFolder());
  vi.stubEnv("PATH", bin);
  vi.stubEnv("KUBEBUILDER_ASSETS", undefined);
}

function giveAssets(...names: string[]) {
  const assets = scratchFolder(0o700);
  for (const name of names) writeFileSync(join(assets, name), `#!/bin/sh\necho ${name} v1.31.7`, { mode: 0o700 });
  vi.stubEnv("KUBEBUILDER_ASSETS", assets);
}

test("with no conda of any kind, one message says what to install", async () => {
  bareMachine();
  vi.stubEnv("MAMBA_EXE", undefined);
  vi.stubEnv("CONDA_EXE", undefined);
  expect(await installPrograms(wanted, {}).catch(messageOf)).toMatch(
    /^Cannot install Kubernetes [\d.]+: .*none of micromamba, mamba and conda is on PATH\. Install one/,
  );
});

test("KUBEBUILDER_ASSETS gives the programs, even from a private folder, and their version", async () => {
  bareMachine();
  giveAssets("etcd", "kube-apiserver", "kubectl");
  const programs = await installPrograms(wanted, {});
  expect(await run(programs.etcd)).toBe("etcd v1.31.7\n");
  expect(barrierOn(programs.etcd[0])).toBeUndefined();
  expect(await kubernetesVersionOf(programs)).toBe("v1.31.7");
});

test("a KUBEBUILDER_ASSETS that is no folder is an error", async () => {
  vi.stubEnv("KUBEBUILDER_ASSETS", "/no/such/folder");
  await expect(installPrograms(wanted, {})).rejects.toThrow("KUBEBUILDER_ASSETS is /no/such/folder");
});

test("without apt, etcd comes from conda-forge, and progress says why", { timeout: 300_000 }, async () => {
  bareMachine("micromamba", "mamba", "conda");
  giveAssets("kube-apiserver", "kubectl");
  const steps: string[] = [];
  const programs = await installPrograms(wanted, { onProgress: (step) => steps.push(step) });
  expect(await run([...programs.etcd, "--version"])).toContain("3.4.16");
  expect(steps.join("\n")).toMatch(/Using etcd 3\.4.*apt-get and dpkg-deb are not on PATH/);
});

test("under root, the first folder that the cluster's user cannot enter is found", () => {
  vi.spyOn(process, "geteuid").mockReturnValue(0);
  const folder = scratchFolder(0o600);
  expect(barrierOn(folder)).toBe(folder);
  chmodSync(folder, 0o711);
  expect(barrierOn(folder)).toBeUndefined();
});

test("a password in a mirror's URL is kept out of errors", () => {
  expect(lastLines("E: Failed to fetch https://me:secret@mirror.example/debian")).toBe(
    "E: Failed to fetch https://***@mirror.example/debian",
  );
});

describe("Debian's archive", () => {
  test.each([
    [
      "the one with updates",
      "http://v.example/debian/ bookworm main\nhttp://m.example/d/ bookworm main\nhttp://m.example/d/ bookworm-updates main",
      "http://m.example/d/",
    ],
    [
      "not a vendor's",
      "http://v.example/apt/ bookworm main\nhttp://m.example/debian/ bookworm main",
      "http://m.example/debian/",
    ],
    ["not the security archive", "http://s.example/debian-security/ bookworm-security main", undefined],
    ["not Ubuntu's", "http://u.example/ubuntu/ noble main\nhttp://u.example/ubuntu/ noble-updates main", undefined],
  ])("is %s", (_, targets, mirror) => expect(debianMirrorAmong(targets)).toBe(mirror));

  test.each(["--reinstall", "./local.deb", "tini-", "a b", ""])("is not asked for %j", async (name) => {
    await expect(debianFolder({ title: "x", release: "trixie", packages: [name] }, {})).rejects.toThrow(
      "is not the name of a Debian package",
    );
  });
});
