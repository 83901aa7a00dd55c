/** Where a database pod has its volumes. */
export const PATHS: Readonly<Record<"tools" | "old" | "volume" | "sockets" | "repositories" | "secret", string>> = {
  tools: "/trimtab",
  /** During a major upgrade: what is kept of the old image. */
  old: "/trimtab-old",
  /** Not under /var/lib/postgresql, where the stock images declare a volume of their own. */
  volume: "/pgdata",
  /** Where Debian's psql looks. */
  sockets: "/var/run/postgresql",
  /** Has a folder for each claim that holds a repository. */
  repositories: "/repositories",
  /** In a drill's pod: what it needs of the agents' Secret. */
  secret: "/trimtab-secret",
};

/** pgBackRest in a pod, and the folders of its configuration for the cluster's own repository and for that of a restore. */
export const BACKREST: Readonly<Record<"program" | "own" | "source", string>> = {
  program: `${PATHS.tools}/bin/pgbackrest`,
  own: `${PATHS.sockets}/backup`,
  source: `${PATHS.sockets}/restore`,
};

/** What the init container leaves in the tools volume, by path inside it. */
export const TOOLS: Readonly<
  Record<"tini" | "loader" | "libraries" | "node" | "agent" | "backrest" | "backrestLibraries", string>
> = {
  tini: "bin/tini",
  loader: "bin/ld.so",
  libraries: "lib",
  node: "bin/node",
  agent: "agent.mjs",
  backrest: "pgbackrest/pgbackrest",
  backrestLibraries: "pgbackrest/lib",
};

/** Where an image has the programs of a major, and the files that they read. */
export function programsOf(major: number): Readonly<Record<"lib" | "share", string>> {
  return { lib: `/usr/lib/postgresql/${major}`, share: `/usr/share/postgresql/${major}` };
}
