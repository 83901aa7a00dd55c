import { OPERATOR_UID } from "../manifests/deployment.ts";

export const BASE_IMAGE: string = "node:24-trixie-slim";
/** Where an image holds its bundles. */
export const APP_FOLDER: string = "/app";
export const ENTRYPOINT: readonly string[] = ["node", `${APP_FOLDER}/operator.mjs`];

/** A Dockerfile for a build context that holds `files`. It builds nothing itself, so it serves every architecture. */
export function dockerfileFor(files: readonly string[], packages: readonly string[]): string {
  const bad = packages.find((name) => !/^[a-z0-9][a-z0-9+.-]+$/.test(name));
  if (bad !== undefined) throw new Error(`${JSON.stringify(bad)} is not the name of a Debian package.`);
  const install = [
    "RUN apt-get update \\",
    ` && apt-get install --yes --no-install-recommends ${[...new Set(packages)].sort().join(" ")} \\`,
    " && rm -rf /var/lib/apt/lists/*",
  ];
  return [
    `ARG BASE_IMAGE=${BASE_IMAGE}`,
    "FROM $BASE_IMAGE",
    ...(packages.length > 0 ? install : []),
    `COPY ${files.join(" ")} ${APP_FOLDER}/`,
    `USER ${OPERATOR_UID}:${OPERATOR_UID}`,
    `ENTRYPOINT ${JSON.stringify(ENTRYPOINT)}`,
    "",
  ].join("\n");
}

/** Where an image holds Helm, which is one static program. */
export const HELM_PATH: string = "/usr/local/bin/helm";

/** A Dockerfile whose last stage starts from `$BASE_IMAGE`, with Helm added to that stage. */
export function withHelm(dockerfile: string, version: string): string {
  const stages = ["FROM $HELM_IMAGE AS helm", "", "FROM $BASE_IMAGE", `COPY --from=helm /usr/bin/helm ${HELM_PATH}`];
  return `ARG HELM_IMAGE=alpine/helm:${version}\n${dockerfile.replace(/^FROM \$BASE_IMAGE$/m, () => stages.join("\n"))}`;
}
