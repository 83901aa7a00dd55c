import { APP_FOLDER, BASE_IMAGE, ENTRYPOINT } from "../../bundle/dockerfile.ts";
import { OPERATOR_UID } from "../../manifests/deployment.ts";
import { VENDOR } from "../own-copy.ts";
import { text } from "./text.ts";

/** Builds from a project's source the image that the Dockerfile of `trimtab build` makes from a bundle. */
export const DOCKERFILE: string = text`
  ARG BUILD_IMAGE=${BASE_IMAGE}
  ARG BASE_IMAGE=${BASE_IMAGE}

  FROM $BUILD_IMAGE AS build
  WORKDIR /src
  COPY package.json package-lock.json ./
  COPY ${VENDOR} ${VENDOR}
  RUN npm ci --omit=dev
  COPY . .
  RUN npm run build

  FROM $BASE_IMAGE
  COPY --from=build /src/image/*.mjs /src/image/*.mjs.map ${APP_FOLDER}/
  USER ${`${OPERATOR_UID}:${OPERATOR_UID}`}
  ENTRYPOINT ${JSON.stringify(ENTRYPOINT)}
`;
