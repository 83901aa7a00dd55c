// From an installed package to a running operator: init, add, the Dockerfile and the tutorial.
import { runVitest } from "../run-vitest.ts";

runVitest("toolchain");
