/** Where a database pod has its volumes. */
export const PATHS: Readonly<Record<"tools" | "volume" | "sockets", string>> = {
  tools: "/trimtab",
  /** Not under /var/lib/postgresql, where the stock images declare a volume of their own. */
  volume: "/pgdata",
  /** Where Debian's psql looks. */
  sockets: "/var/run/postgresql",
};

/** What the init container leaves in the tools volume, by path inside it. */
export const TOOLS: Readonly<Record<"tini" | "loader" | "libraries" | "node" | "agent", string>> = {
  tini: "bin/tini",
  loader: "bin/ld.so",
  libraries: "lib",
  node: "bin/node",
  agent: "agent.mjs",
};
