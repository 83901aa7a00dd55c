import { readdirSync, readFileSync, readlinkSync } from "node:fs";

/** Where, by a process's mountinfo, it has something from under `volumes` mounted. */
function volumeMounts(mountinfo: string, volumes: string): string[] {
  const decode = (field: string): string =>
    field.replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(Number.parseInt(octal, 8)));
  // A mount's source is given from the top of its own file system, which may begin anywhere above the work folder.
  const tail = `${volumes.slice(volumes.indexOf("/trimtab-cluster-"))}/`;
  return mountinfo.split("\n").flatMap((line) => {
    const [, , , folder = "", target = ""] = line.split(" ");
    // A volume of an enforced size is a file system of its own, whose device is named after the volume's folder.
    const [, device = ""] = line.split(" - ")[1]?.split(" ") ?? [];
    // The node agent sees such volumes where it mounted them, and is not one of their users.
    return [folder, device].some((source) => source.includes(tail)) && !target.includes(tail) ? [decode(target)] : [];
  });
}

function linkTarget(path: string): string {
  try {
    return readlinkSync(path);
  } catch {
    return "";
  }
}

/** Whether a process has its working folder, or an open file, on one of the volumes under `volumes`. */
export function usesVolumes(pid: number, volumes: string): boolean {
  try {
    const mounts = volumeMounts(readFileSync(`/proc/${pid}/mountinfo`, "utf8"), volumes);
    if (mounts.length === 0) return false;
    const held = ["cwd", ...readdirSync(`/proc/${pid}/fd`).map((fd) => `fd/${fd}`)];
    return held.some((link) =>
      mounts.some((mount) => `${linkTarget(`/proc/${pid}/${link}`)}/`.startsWith(`${mount}/`)),
    );
  } catch {
    // It has just ended.
    return false;
  }
}
