import { open, rename } from "node:fs/promises";
import { dirname } from "node:path";

/** After a crash the file has its old content or all of the new. */
export async function writeDurably(path: string, content: string | Uint8Array): Promise<void> {
  const draft = `${path}.new`;
  await synced(draft, "w", (file) => file.writeFile(content));
  await renameDurably(draft, path);
}

export async function renameDurably(from: string, to: string): Promise<void> {
  await rename(from, to);
  await syncFolder(dirname(to));
}

export function syncFolder(path: string): Promise<void> {
  return synced(path, "r", async () => {});
}

type File = Awaited<ReturnType<typeof open>>;

async function synced(path: string, flags: string, act: (file: File) => Promise<void>): Promise<void> {
  const file = await open(path, flags, 0o600);
  try {
    await act(file);
    await file.sync();
  } finally {
    await file.close();
  }
}
