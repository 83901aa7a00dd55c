import { expect, test } from "vitest";
import { commandFor } from "./launch.ts";

test.for([
  [{}, ["entry", "$(A)"]],
  [{ args: ["$(A)"] }, ["entry", "1"]],
  [{ command: ["own"] }, ["own"]],
  [{ command: ["$(A)"], args: ["x"] }, ["1", "x"]],
] as const)("a container with %j runs %j", ([container, command]) => {
  expect(commandFor(container, { entrypoint: ["entry"], cmd: ["$(A)"] }, new Map([["A", "1"]]))).toEqual(command);
});
