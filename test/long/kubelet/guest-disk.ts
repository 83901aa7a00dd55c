import { copyFile, cp, mkdir, readdir, symlink, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { cached, digestOf, type InstallOptions } from "../../../src/local/tools/cache.ts";
import { condaFolder } from "../../../src/local/tools/conda.ts";
import { type DebianPackages, debianFolder, throughOwnLoader } from "../../../src/local/tools/debian.ts";
import { run } from "../../../src/local/tools/host-programs.ts";
import { KUBERNETES, POD_TOOLS } from "../../../src/local/tools/pinned.ts";
import { GATEWAY_ADDRESS, GUEST_ADDRESS, SHELL_PORT } from "./addresses.ts";

/** Only unpacked, so none of their scripts runs on the host, and no daemon starts there. */
const GUEST: DebianPackages = {
  title: "the guest's system",
  release: "trixie",
  packages: [
    "base-files bash coreutils dash findutils grep sed tar gzip procps util-linux mount kmod e2fsprogs netbase",
    "linux-image-cloud-amd64 iproute2 nftables iptables socat curl catatonit",
    "containerd runc containernetworking-plugins docker.io docker-registry",
  ].flatMap((line) => line.split(" ")),
};

const INIT: string = `#!/bin/bash
export PATH=/usr/local/bin:/usr/sbin:/usr/bin HOME=/root
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mountpoint -q /dev || mount -t devtmpfs dev /dev
mkdir -p /dev/pts /dev/shm
mount -t devpts devpts /dev/pts
mount -t tmpfs shm /dev/shm
mount -t tmpfs run /run
mount -t cgroup2 cgroup2 /sys/fs/cgroup
mount --make-rshared /
ln -s /proc/self/fd /dev/fd
modprobe --all virtio_net overlay bridge br_netfilter veth nf_conntrack
echo 1 > /proc/sys/net/ipv4/ip_forward
ip link set lo up
ip address add ${GUEST_ADDRESS}/24 dev eth0
ip link set eth0 up
ip route add default via ${GATEWAY_ADDRESS}
exec catatonit -- socat -t 3600 TCP-LISTEN:${SHELL_PORT},fork,reuseaddr EXEC:bash,stderr
`;

const FILES: Readonly<Record<string, string>> = {
  "etc/passwd": "root:x:0:0:root:/root:/bin/bash\n",
  "etc/group": "root:x:0:\n",
  "etc/hosts": "127.0.0.1 localhost\n",
  "etc/resolv.conf": "",
  "etc/machine-id": `${"1".repeat(32)}\n`,
};

export interface GuestDisk {
  readonly kernel: string;
  readonly disk: string;
  /** The guest's files, of which the host runs a few harmless programs. */
  readonly system: string;
}

/** A kernel and a root disk with Docker, containerd and a node's programs. Making it mounts nothing. */
export async function guestDisk(options: InstallOptions): Promise<GuestDisk> {
  const system = await debianFolder(GUEST, options);
  const [kubernetes, podTools] = [await condaFolder(KUBERNETES, options), await condaFolder(POD_TOOLS, options)];
  const [release = ""] = await readdir(join(system, "usr/lib/modules"));
  const build = async (folder: string): Promise<void> => {
    const root = join(dirname(folder), "root");
    await cp(system, root, { recursive: true, verbatimSymlinks: true });
    await mkdir(join(root, "usr/local/bin"), { recursive: true });
    for (const [from, name] of [
      [kubernetes, "kubelet"],
      [kubernetes, "kube-proxy"],
      [podTools, "coredns"],
    ] as const) {
      await copyFile(join(from, "bin", name), join(root, "usr/local/bin", name));
    }
    await symlink("/usr/sbin/iptables-nft", join(root, "usr/local/bin/iptables"));
    for (const [path, text] of Object.entries(FILES)) await writeFile(join(root, path), text);
    await writeFile(join(root, "init"), INIT, { mode: 0o755 });
    await run([...throughOwnLoader(system, "usr/sbin/depmod"), "--basedir", root, release]);
    await mkdir(folder);
    const mke2fs = throughOwnLoader(system, "usr/sbin/mke2fs");
    const env = { MKE2FS_CONFIG: join(system, "etc/mke2fs.conf") };
    await run([...mke2fs, "-q", "-t", "ext4", "-O", "^has_journal", "-d", root, join(folder, "disk"), "20G"], { env });
  };
  const name = `guest-${digestOf([system, kubernetes, podTools, INIT, FILES])}`;
  const folder = await cached({ name, title: "the guest's disk", build }, options);
  return { kernel: join(system, `boot/vmlinuz-${release}`), disk: join(folder, "disk"), system };
}
